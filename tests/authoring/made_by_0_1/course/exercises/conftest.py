"""Lets plain `pytest` run the visible checks."""

from grader.judge.direct import *  # noqa: F403
