"""Classroom 50: `package` writes the bundle, and `run` is what the bundle runs."""
