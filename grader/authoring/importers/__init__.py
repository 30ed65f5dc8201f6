"""Turns the source notebooks of otter-grader and nbgrader into topics."""
