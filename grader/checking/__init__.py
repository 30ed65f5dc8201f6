"""Runs the checks on an answer, and compares it with the reference."""
