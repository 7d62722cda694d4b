"""The limits on input size and on the number of renders."""

MAX_INPUT_BYTES = 64 * 1024 * 1024
MAX_DEPTH = 100
MAX_ALIAS_NODES = 1_000_000
MAX_SNAPSHOT_CASES = 10_000
MAX_SEARCH_RENDERS = 150  # After this many renders, the search for snapshot cases starts no round.
MAX_SINGLE_OPTIONS = 300  # The most options of a chart that `lint` tries on their own.
MAX_VARIATIONS = 500  # The most variations of those options, such as a list of two.
MAX_TRACING_RENDERS = 200  # `lint` spends these on finding the fewest values that cause each bug.
MAX_FILES = 100_000  # YAML and JSON files in one repository.
