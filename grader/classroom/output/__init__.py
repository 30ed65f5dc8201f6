"""The output folder, and what it remembers between runs."""
