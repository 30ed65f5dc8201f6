"""A runner started on its own, where there is no fork: it talks over standard input and output."""

import os

from grader.sandbox.runner.main import serve

serve(os.dup(0), os.dup(1), confine=None)
