"""Charts that are generated without Helm, for the tests in which `attach` is not the point."""

import pytest

from chartgen import ChartgenError
from chartgen.chart.edit.draft import Draft
from chartgen.chart.generated.first_time import generate_first_time
from chartgen.settings.config import Config
from tests.support.builders import write_chart, write_files

APP = "templates/app.yaml"
ONE_WORKLOAD = {"templates": (APP,), "workloads": {"app": {"templates": [APP]}}}


def generated_chart(root, files=None, **settings):
    """Write a chart in the style wrap. `settings` are those of its chartgen.yaml."""
    draft = Draft(write_chart(root, files))
    generate_first_time(draft, Config(**{"profiles": ("nvidia",), **ONE_WORKLOAD, **settings}))
    draft.apply()
    return root


def draft_of(root, files):
    """Open a draft of a folder that has these files."""
    return Draft(write_files(root, files))


def planned(draft):
    """Give the new text of each file that a draft changes."""
    return {change.name: change.after for change in draft.pending()}


def error_of(function, *arguments, **options):
    """Give the diagnostic of the error that a call must raise."""
    with pytest.raises(ChartgenError) as raised:
        function(*arguments, **options)
    return raised.value.diagnostic
