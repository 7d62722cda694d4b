"""For `new --from`, gather the templates and write the chart's other files, such as its README."""

from chartgen.chart.generated.shared_lines import NOTES
from chartgen.chart.generated.user_guide import as_cell
from chartgen.commands.new.from_manifests.gpu_choices import GpuChoices
from chartgen.commands.new.from_manifests.index import Index
from chartgen.commands.new.from_manifests.layout import is_crd
from chartgen.commands.new.from_manifests.templates import Templates
from chartgen.files.jinja import render_source
from chartgen.files.yaml import dump
from chartgen.files.yaml.editing.json_members import format_json
from chartgen.settings.config import Config
from chartgen.tree.paths import dig

PLACEHOLDER_FILE = "ci/placeholder-values.yaml"
_SCHEMA_VERSION = "http://json-schema.org/draft-07/schema#"


def chart_texts(
    templates: Templates,
    choices: GpuChoices,
    index: Index,
    longest_prefix: int,
    config: Config,
) -> dict[str, str]:
    """Return each file's text by its path in the chart, without chartgen's GPU parts.

    `longest_prefix` is the length of the longest release name that fits before every name.
    """
    values, name = templates.values, templates.values.chart
    crds = filter(is_crd, index.objects)
    context = {
        "name": name,
        "namespace": index.namespace,
        "has_gpu": bool(choices.vendors),
        "per_workload": len(choices.workloads) > 1,
        "has_images": any(f'"{name}.image"' in text for text in templates.files.values()),
        "has_secrets": bool(templates.placeholders),
        "has_library": bool(config.library),
        "has_guide": not config.is_inline,
        "app_name": values.app_name,
        "longest_prefix": longest_prefix,
        "conversions": [
            crd["metadata"]["name"]
            for crd in crds
            if dig(crd, "spec", "conversion", "webhook", "clientConfig", "service")
        ],
        "rows": [(key, as_cell(about)) for key, about in values.rows()],
    }
    schema = {"$schema": _SCHEMA_VERSION, **values.schema()}
    files = {
        "Chart.yaml": render_source("from-manifests/Chart.yaml", **context),
        "README.md": render_source("from-manifests/README.md", **context),
        ".helmignore": render_source("starter/helmignore"),
        "values.yaml": values.text(),
        "values.schema.json": format_json(schema) + "\n",
        "templates/_helpers.tpl": render_source("from-manifests/_helpers.tpl", **context),
        NOTES: render_source("from-manifests/NOTES.txt", **context),
        **templates.files,
    }
    if templates.placeholders:
        about = "# Lets `helm template` and `chartgen snapshot` run. Never install with these.\n"
        files[PLACEHOLDER_FILE] = about + dump(templates.placeholders)
    return files
