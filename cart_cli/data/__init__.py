"""From the bytes of a table to a dataset."""
