"""Gradescope: `package` writes the autograder zip, and `run` is what the zip runs."""
