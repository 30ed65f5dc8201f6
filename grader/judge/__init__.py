"""Holds the one module that the conftest.py of a workspace from fairmark 0.1 imports."""
