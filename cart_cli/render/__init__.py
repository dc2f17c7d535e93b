"""Trees as text, pictures and programs."""
