"""The types of the settings have the keys of the schema."""

from chartgen.settings.schema import EXTRA_KEYS, PROFILE, SETTING_NAMES, target_schema
from chartgen.settings.types import GpuBlock, ProfileData, Target


def test_each_type_has_the_keys_of_its_schema():
    assert GpuBlock.__annotations__.keys() == set(SETTING_NAMES)
    assert Target.__annotations__.keys() == target_schema([])["properties"].keys()
    assert ProfileData.__annotations__.keys() == PROFILE["properties"].keys() - EXTRA_KEYS.keys()
