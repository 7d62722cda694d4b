"""Print a command's flags in groups, with those that most people need first."""

import click

COMMON = "Common options"
# The groups for each command. A flag is listed in the first group that names it.
_GROUPS_BY_COMMAND: dict[str, dict[str, str]] = {
    "render": {
        COMMON: "--vendor --platform --count --model --target --replace --remove --in-place",
        "Output": "--output-file --format --new-objects --explain --strict",
        "A workload from an image": "--image --kind --name --command",
        "The cluster": "--cluster --existing",
        "A kustomization": "--pull",
    },
    "values": {
        COMMON: "--vendor --platform --count --target --in-place --replace --remove --pull",
        "The chart and its release": "--chart --repo --version --plain-http --release --namespace",
        "Output": "--new-objects --claim-template --strict",
    },
    "lint": {COMMON: "--platform --pull --format --exclude", "A chart": "--against --no-search"},
    "fit": {COMMON: "--fleet --cluster --pull --format --strict"},
    "attach": {
        COMMON: "--library --diff --values",
        "Choosing workloads": "--template --target --all --container",
        "A chart with a GPU block of its own": "--adopt --alias",
    },
    "new": {COMMON: "--from --library --as-library", "A starter": "--kind --image --starter"},
    "generate": {COMMON: "--check --diff --from --keep-mine --force"},
    "snapshot": {
        COMMON: "--update --base --format --values",
        "Looking at the cases": "--list --show --show-values --coverage",
        "Running": "--dir --jobs",
    },
    "detach": {COMMON: "--diff --force"},
}
_SHARED_GROUPS = {
    "More of the GPU": "--model --memory --access --shm --share --sharing --network --queue",
    "What the chart gets": "--profile --style --offer --minimal --repository --no-schema",
    "Values": (
        "--settings --values --set --set-string --set-json --set-file --set-literal --values-key"
    ),
    "Helm": "--helm --kube-version --api-versions",
    "Your project": "--config --no-config --vendors-dir --ignore",
}


class GroupedCommand(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = {}  # Each option's line of help, by its longest flag.
        for option in self.get_params(ctx):
            if isinstance(option, click.Option):
                rows[max(option.opts, key=len)] = option.get_help_record(ctx)
        groups = _GROUPS_BY_COMMAND.get(str(self.name), {}) | _SHARED_GROUPS
        # The last group names every flag, and so gets those that no other group has taken.
        groups["Other options"] = " ".join(rows)
        for heading, flags in groups.items():
            listed = []
            for flag in flags.split():
                if row := rows.pop(flag, None):
                    listed.append(row)
            if listed:
                with formatter.section(heading):
                    formatter.write_dl(listed)
