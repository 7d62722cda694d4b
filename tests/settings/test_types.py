"""The types of the settings have the keys of the schema."""

from chartgen.settings.features import FEATURES

from chartgen.settings.schema import EXTRA_KEYS, PROFILE, SETTING_NAMES, target_schema
from chartgen.settings.types import GpuBlock, ProfileData, Target
from tests.support.tools import ROOT


def test_each_type_has_the_keys_of_its_schema():
    assert GpuBlock.__annotations__.keys() == set(SETTING_NAMES)
    assert Target.__annotations__.keys() == target_schema([])["properties"].keys()
    assert ProfileData.__annotations__.keys() == PROFILE["properties"].keys() - EXTRA_KEYS.keys()


def test_a_features_record_names_files_that_exist():
    for feature in FEATURES.values():
        files = [f"chartgen/gpu/lift/{name}.py" for name in feature.lift]
        files += [f"templates/engine/{feature.part}.tpl"] if feature.part else []
        assert [name for name in files if not (ROOT / name).exists()] == []
