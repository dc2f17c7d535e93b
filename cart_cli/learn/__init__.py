"""Choosing a tree's size, and using the tree."""
