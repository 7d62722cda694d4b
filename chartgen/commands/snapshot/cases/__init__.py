"""Which cases there are, and how they are named."""
