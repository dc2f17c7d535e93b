"""Classification and regression trees from CSV files."""

__version__ = "0.1.0"
