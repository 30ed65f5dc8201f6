"""The name under which workspaces from fairmark 0.1 import `grader.pytest_plugin`."""

from grader.pytest_plugin import *  # noqa: F403
