name: chartgen
description: Finds the bugs of a repository's charts and manifests, and puts the snapshot report in the job's summary.
inputs:
  lint:
    description: The charts, files and folders to check, one on each line. Empty checks none.
    default: .
  platform:
    description: Your kind of cluster, such as eks.
    default: ""
  pull:
    description: Whether to fetch the charts and bases that the repository does not have.
    default: "false"
  against:
    description: A commit from which each chart must be able to upgrade, such as HEAD^1.
    default: ""
  snapshots:
    description: A chart, a folder of charts or a manifest whose snapshots to check.
    default: ""
  base:
    description: The commit to compare the snapshots with. HEAD^1 needs a checkout with fetch-depth 2.
    default: HEAD^1
runs:
  using: composite
  steps:
    - name: Install chartgen
      shell: bash
      run: |
        python3 -m venv "$RUNNER_TEMP/chartgen"
        "$RUNNER_TEMP/chartgen/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
        echo "$RUNNER_TEMP/chartgen/bin" >> "$GITHUB_PATH"
    - name: Report what changes in the snapshots
      if: inputs.snapshots != ''
      shell: bash
      env:
        SNAPSHOTS: ${{ inputs.snapshots }}
        BASE: ${{ inputs.base }}
      # With --base, exit status 1 only says that there are changes.
      run: |
        chartgen snapshot --base "$BASE" --format markdown -- "$SNAPSHOTS" >> "$GITHUB_STEP_SUMMARY" ||
          test $? -eq 1
        chartgen snapshot -- "$SNAPSHOTS"
    - name: Find bugs
      if: ${{ !cancelled() && inputs.lint != '' }}
      shell: bash
      env:
        LINT: ${{ inputs.lint }}
        PLATFORM: ${{ inputs.platform }}
        PULL: ${{ inputs.pull }}
        AGAINST: ${{ inputs.against }}
      run: |
        flags=(--format github)
        if [ -n "$PLATFORM" ]; then flags+=(--platform "$PLATFORM"); fi
        if [ "$PULL" = true ]; then flags+=(--pull); fi
        if [ -n "$AGAINST" ]; then flags+=(--against "$AGAINST"); fi
        mapfile -t paths < <(grep . <<< "$LINT")
        chartgen lint "${flags[@]}" -- "${paths[@]}"
