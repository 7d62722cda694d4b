"""Azure's machines, as AKS launches them."""
