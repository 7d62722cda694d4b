"""Speed up a scratch copy of a chart: make it generate elliptic-curve keys in place of RSA keys.

For example, `genCA "ca" 365` becomes `genCAWithKey "ca" 365 (genPrivateKey "ecdsa")`. An RSA key
takes up to seconds, and a chart with certificates may make ten in each of hundreds of renders. The
functions still check their arguments, and every line keeps its number.
"""

import re
from contextlib import suppress

from chartgen.chart.coverage.branches import Template
from chartgen.chart.edit.go_template import TemplateSyntaxError
from chartgen.chart.go_tree import Function, Literal, all_commands, parse
from chartgen.files.reading import KEEP_BYTES
from chartgen.files.yaml.editing.splices import Splices
from chartgen.helm.package import Package

_ARGUMENT_COUNTS = {"genCA": 2, "genSelfSignedCert": 4, "genSignedCert": 5}
_MARKS = (b"genCA", b"SignedCert", b"genPrivateKey")


def templates_with_quick_keys(package: Package) -> dict[str, bytes]:
    """Return the new contents of the templates that generate keys, by their paths."""
    changed = {}
    for name, data in package.files.items():
        if "templates/" in name and any(mark in data for mark in _MARKS):
            text = data.decode(errors=KEEP_BYTES)
            with suppress(TemplateSyntaxError):  # Helm reports that.
                template = Template(name, text, parse(text))
                changed[name] = _with_quick_keys(template).encode(errors=KEEP_BYTES)
    return changed


def as_written(helm_message: str) -> str:
    """Undo these changes in a message that quotes a template."""
    return re.sub(r'(?<=Cert|enCA)WithKey| \(genPrivateKey "ecdsa"\)', "", helm_message)


def _with_quick_keys(template: Template) -> str:
    splices = Splices(template.text, "\n")
    for body in template.bodies:
        for command in all_commands(body):
            match command:
                case [Function("genPrivateKey"), Literal("rsa") as kind]:
                    splices.replace(kind.start, kind.end, '"ecdsa"')
                case [Function(name) as function, *arguments]:
                    if len(arguments) == _ARGUMENT_COUNTS.get(name):
                        splices.insert(function.end, "WithKey")
                        splices.insert(arguments[-1].end, ' (genPrivateKey "ecdsa")')
    return splices.applied()
