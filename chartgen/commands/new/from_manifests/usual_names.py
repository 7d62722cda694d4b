"""For `new --from`, add the name overrides, `service.port` and `ingress` of `helm create`.

People who know Helm expect these values. `Values` collects them for the new chart's values.yaml.
"""

from collections.abc import Mapping

from chartgen.commands.new.from_manifests.index import Index
from chartgen.commands.new.from_manifests.layout import ObjectLayout
from chartgen.commands.new.from_manifests.nodes import Action, Guarded, action, lookup
from chartgen.commands.new.from_manifests.references import rest_of_name
from chartgen.commands.new.from_manifests.values import FLAG, TEXT, Values
from chartgen.files.jinja import go_string, render_source
from chartgen.kube.manifests import namespace_of
from chartgen.tree.paths import Map, dig

INGRESS_FILE = "templates/ingress.yaml"
_PORT = {"type": "integer", "minimum": 1, "maximum": 65535}
_NAME = {"type": "string", "pattern": "^([a-z][-a-z0-9]*)?$"}


def app_name(index: Index, layout: Mapping[int, ObjectLayout]) -> str:
    """Return the name of the workload whose values are at the top level, or "" if none are."""
    for manifest in index.objects:
        object_layout = layout[id(manifest)]
        if object_layout.key and not object_layout.values:
            return str(manifest["metadata"]["name"])
    return ""


def name_values(values: Values) -> None:
    """Add the values `nameOverride` and `fullnameOverride`."""
    name = values.app_name
    about = f"Takes the place of {name} at the start of each name and selector."
    values.add(("nameOverride",), "", about, _NAME)
    values.add(("fullnameOverride",), "", "The same, and prefixWithRelease leaves it alone.", _NAME)


def name_expression(values: Values, name: str, root: str = ".") -> str:
    """Write the expression for an object's name, with the release's prefix or the name override."""
    rest = rest_of_name(name, values.app_name)
    if rest is None:
        return f'(print (include "{values.chart}.prefix" {root}) {go_string(name)})'
    fullname = f'(include "{values.chart}.fullname" {root})'
    return f"(print {fullname} {go_string(rest)})" if rest else fullname


def only_port(service: Map) -> int | None:
    """Return the port number of a Service that has exactly one port, or else None.

    A Service that is headless or has no selector also gives None.
    """
    ports = dig(service, "spec", "ports")
    if service["kind"] != "Service" or service["apiVersion"] != "v1" or not isinstance(ports, list):
        return None
    number = dig(ports[0], "port") if len(ports) == 1 else None
    is_direct = service["spec"].get("clusterIP") == "None" or not service["spec"].get("selector")
    return number if type(number) is int and 0 < number < 2**16 and not is_direct else None


def port_node(path: tuple[str, ...]) -> Action:
    return action(f"{lookup((*path, 'port'))} | int")


def port_value(tree: Map, path: tuple[str, ...], values: Values, number: int) -> None:
    """Move a Service's only port into values, without changing the port that it forwards to."""
    (port,) = tree["spec"]["ports"]
    expression = values.add((*path, "port"), number, "The port of the Service.", _PORT)
    port["port"] = port_node(path)
    if "targetPort" not in port:
        # targetPort defaults to `port`, so spell out the old number when `port` is changed.
        port["targetPort"] = Guarded(f"if ne (int {expression}) {number}", number)


def offer_ingress(service: Map, index: Index, values: Values) -> str:
    """Add the values for an Ingress to a Service, and return its template."""
    maps = {"type": "array", "items": {"type": "object"}}
    hosts = [{"host": "app.example.com", "paths": [{"path": "/", "pathType": "Prefix"}]}]
    for key, default, about, schema in (
        ("enabled", False, "Whether the chart creates an Ingress for the Service.", FLAG),
        ("className", "", "Its IngressClass. Empty means the cluster's default.", TEXT),
        ("annotations", {}, "Its annotations.", {"type": "object"}),
        ("hosts", hosts, "Its hosts, each with its paths.", maps),
        ("tls", [], "Its certificates, as {secretName: ..., hosts: [...]}.", maps),
    ):
        values.add(("ingress", key), default, about, schema)
    namespace = namespace_of(service)
    return render_source(
        "starter/templates/ingress.yaml",
        name=values.chart,
        has_service=True,
        service_name=name_expression(values, service["metadata"]["name"], root="$"),
        other_namespace="" if namespace == index.namespace else namespace,
    )
