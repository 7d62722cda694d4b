"""A scratch copy of a chart makes elliptic-curve keys, which are quicker than RSA keys."""

import pytest

from chartgen.chart.bugs.quick_keys import as_written, templates_with_quick_keys
from chartgen.helm.package import Package

KEY = '(genPrivateKey "ecdsa")'


@pytest.mark.parametrize(
    ("action", "quick"),
    [
        ("genCA 1 2", f"genCAWithKey 1 2 {KEY}"),
        ("genSelfSignedCert 1 2 3 4", f"genSelfSignedCertWithKey 1 2 3 4 {KEY}"),
        ("(genSignedCert 1 2 3 4 $a).Key", f"(genSignedCertWithKey 1 2 3 4 $a {KEY}).Key"),
        ('genPrivateKey "rsa"', 'genPrivateKey "ecdsa"'),
        ('genPrivateKey "dsa"', 'genPrivateKey "dsa"'),
        ("2 | genCA 1", "2 | genCA 1"),
    ],
)
def test_each_call_that_makes_a_key_is_rewritten(action, quick):
    def template(action):
        return b'\xff{{ define "a" }}{{ %s }}{{ end }}' % action.encode()

    files = {"charts/b/templates/a": template(action), "files/a": template(action)}
    files |= {"templates/broken": b"{{ if genCA }}", "templates/plain": b"{{ 1 }}"}
    changed = templates_with_quick_keys(Package("", files, {}))
    assert changed == {"charts/b/templates/a": template(quick)}


def test_a_message_quotes_the_template_as_it_was_written():
    message = f"<genCAWithKey 1 {KEY}> genSignedCertWithKey otherWithKey"
    assert as_written(message) == "<genCA 1> genSignedCert otherWithKey"
