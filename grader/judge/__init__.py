"""Runs the checks, compares answers, names mistakes and gives marks. Never runs student code."""
