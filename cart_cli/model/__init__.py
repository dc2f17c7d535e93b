"""Plain data: what a dataset, the settings and a tree are, and the tree file."""
