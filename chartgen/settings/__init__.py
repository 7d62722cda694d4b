"""Read the GPU settings from vendor profiles, values files and flags, and validate them."""
