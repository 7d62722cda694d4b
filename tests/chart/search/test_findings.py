"""Helm's errors and the faults in its output are told apart, each with its place."""

from chartgen.chart.coverage.measuring import Measured
from chartgen.chart.search.findings import Fault, fault_in, faults_in_output
from chartgen.files.programs import ProgramError
from tests.chart.bugs.made_up import FILE
from tests.chart.search.notation import table

REFUSED = f"execution error at (app/{FILE}:3:7): "
SCHEMA = "values don't meet the specifications of the schema(s)"
ERRORS = {
    f"a warning\nError: {REFUSED}chartgen saw [1,2] give\n  [a] b\n\nUse --debug flag": (
        Fault("refusal", FILE, 3, f"{REFUSED}give [a] b")
    ),
    f"Error: {REFUSED}Error: no": Fault("refusal", FILE, 3, f"{REFUSED}Error: no"),
    f"Error: {REFUSED}\nError: no": Fault("refusal", FILE, 3, f"{REFUSED}Error: no"),
    f"Error: {SCHEMA}": Fault("refusal", "", 0, SCHEMA),
    f"Error: YAML parse error on app/charts/s/{FILE}: yaml: line 12: bad": (
        Fault("broken-yaml", f"charts/s/{FILE}", 0, "at line 12 of its output, bad")
    ),
    "error unmarshaling JSON": Fault("broken-yaml", "", 0, "error unmarshaling JSON"),
    f'Error: template: app/{FILE}:14:2: executing "a" at <include "h" .>: template: '
    'app/templates/_h.tpl:1:2: executing "h" at <$chartgenDot.a.b>: nil pointer': (
        Fault("nil-pointer", FILE, 14, "<.a.b>: nil pointer")
    ),
    f'Error: template: app/{FILE}:1:2: executing "a" at <include "chartgen.seen.h">: wrong': (
        Fault("template-error", FILE, 1, '<include "h">: wrong')
    ),
}


@table("output, fault", ERRORS)
def test_the_fault_in_an_error(output, fault):
    assert fault_in(ProgramError([], output)) == fault


def test_a_repeated_key_is_listed_once_for_the_template_that_printed_it():
    text = f"---\n# Source: app/{FILE}\na: 1\na: 2\n---\na: 1\na: 2\nb: 1\nb: 2\n"
    text += "---\n# Source: app/templates/b.yaml\na: 1\na: 2\n"
    assert faults_in_output(Measured(text)) == [
        Fault("repeated-key", FILE, 0, "a"),
        Fault("repeated-key", FILE, 0, "b"),
        Fault("repeated-key", "templates/b.yaml", 0, "a"),
    ]


def test_output_that_is_no_yaml_is_a_fault():
    [fault] = faults_in_output(Measured("a: ["))
    assert fault[:3] == ("broken-yaml", "", 0) and "YAML" in fault.words
