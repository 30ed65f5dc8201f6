"""Grading somewhere else: CI pipelines, Gradescope, Classroom 50 and a container."""
