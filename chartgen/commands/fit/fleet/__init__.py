"""The nodes and node pools that pods may land on, with a folder for each cloud."""
