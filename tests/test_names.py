"""A type's name has one meaning in the whole package."""

import ast
from collections import defaultdict
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent / "grader"


def test_no_two_modules_define_a_public_class_of_the_same_name():
    homes = defaultdict(list)
    for file in PACKAGE.rglob("*.py"):
        for node in ast.parse(file.read_bytes()).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(file.relative_to(PACKAGE))
    assert homes
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}
