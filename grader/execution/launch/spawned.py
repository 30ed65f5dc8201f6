"""A runner started on its own, where there is no fork: it talks over standard input and output."""

import os
import sys

from grader.execution.launch.warm_up import import_all
from grader.execution.runner import one_process
from grader.execution.serve import serve

reading, writing = os.dup(0), os.dup(1)
os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # a library may print as it loads
one_process.install()
import_all(sys.argv[1:])
serve(reading, writing, confine=None)
