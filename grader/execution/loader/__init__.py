"""Loads a module or notebook as students really write them."""
