"""Read and write files and YAML, within the input limits."""
