"""Small charts for the inline style, and `render` as their oracle."""

from chartgen import ChartgenError, render
from chartgen.tree.paths import remove_at, without_nulls
from tests.support.builders import comparable, write_chart
from tests.support.tools import chartgen, read_yaml

ON = {"enabled": True}


def optional(key, margin, value=None):
    """Spell a field as `helm create` does."""
    pad = " " * margin
    return (
        f"{pad}{{{{- with .Values.{value or key} }}}}\n{pad}{key}:\n"
        f"{pad}  {{{{- toYaml . | nindent {margin + 2} }}}}\n{pad}{{{{- end }}}}\n"
    )


def template(container="", pod="", kind="Deployment", name="app"):
    return f"""\
apiVersion: apps/v1
kind: {kind}
metadata:
  name: {name}
  labels:
    app: app
spec:
  selector:
    matchLabels: {{app: app}}
  template:
    metadata:
      labels:
        app: app
    spec:
      containers:
        - name: main
          image: {{{{ .Values.image | default "example.com/app:1" | quote }}}}
{container}{pod}"""


CONTAINER_FIELDS = ("env", "volumeMounts", "resources")
POD_FIELDS = ("volumes", "tolerations", "affinity", "nodeSelector", "securityContext")
EVERY_FIELD = template(
    "".join(optional(key, 10) for key in CONTAINER_FIELDS),
    "".join(optional(key, 6) for key in (*POD_FIELDS, "runtimeClassName")),
)


def inline_chart(root, text=EVERY_FIELD, *flags, files=None):
    write_chart(root, {"templates/app.yaml": text, **(files or {})})
    chartgen("attach", root, "--style", "inline", *flags)
    return root


def plain(objects):
    """Leave out nulls, and the annotation that the inline style does not add."""
    objects = without_nulls(comparable(objects))
    for each in objects:
        remove_at(each, "metadata", "annotations", "chartgen/gpu")
        if not each["metadata"].get("annotations"):
            each["metadata"].pop("annotations", None)
    return objects


def rendered(objects, gpu):
    """Give `render`'s objects for the container main, and its codes; or the code of its error."""
    targets = [{"match": "*", "containers": ["main"]}]
    try:
        result = render(objects, {"gpu": {**ON, **gpu, "targets": targets}})
    except ChartgenError as error:
        return error.code, set()
    return plain(read_yaml(result.text)), {each.code for each in result.diagnostics}


def check_equal(helm, chart, gpu, values=None):
    wanted, _ = rendered(helm.objects(chart, values), gpu)
    assert plain(helm.objects(chart, {**(values or {}), "gpu": {**ON, **gpu}})) == wanted, gpu
