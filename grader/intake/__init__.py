"""Finds out who handed in what, and which file answers which topic."""
