"""Lets plain `pytest` run the visible checks."""

from grader.pytest_plugin import *  # noqa: F403
