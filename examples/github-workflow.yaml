# Copy to .github/workflows/gpu-snapshots.yaml and set CHART. Set the repository variable
# CHARTGEN_SOURCE to what pip should install, such as git+<chartgen's URL>@<commit>.
name: GPU snapshots
on: pull_request
permissions:
  contents: read
env:
  CHART: charts/my-chart
jobs:
  snapshots:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # The pull request's merge commit, and the base that is its first parent.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: azure/setup-helm@v4
      - name: Install chartgen
        env:
          SOURCE: ${{ vars.CHARTGEN_SOURCE }}
        run: pip install "${SOURCE:?set the repository variable CHARTGEN_SOURCE}"
      - name: Report what the pull request changes
        # Exit status 1 only says that there are changes.
        run: |
          chartgen snapshot "$CHART" --base HEAD^1 --format markdown >> "$GITHUB_STEP_SUMMARY" ||
            test $? -eq 1
      - name: Check that the chart and its snapshots are up to date
        run: |
          if [ -f "$CHART/chartgen.lock" ]; then chartgen generate --check "$CHART"; fi
          chartgen snapshot "$CHART"
