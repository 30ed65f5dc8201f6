"""The plugin with which plain `pytest` runs a workspace's checks. Its conftest.py imports this name."""

from grader.student.pytest_plugin import *  # noqa: F403
