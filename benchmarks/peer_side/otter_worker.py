"""Grades students through otter-grader's API, and prints the tasks that each one passes."""

import json
import sys
from pathlib import Path

from otter.api import grade_submission

for student in sys.argv[2:]:
    results = grade_submission(str(next(Path(student).glob("*.*"))), sys.argv[1], quiet=True)
    print(
        json.dumps([Path(student).name, [name for name, file in results.results.items() if file.passed_all]])
    )
