"""Growing one tree: the split searches, routing and the level loop."""
