"""Imports run one way."""

import re
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent / "grader"
LAYERS = ["records", "sandbox", "judge", "reports", "practice", "classroom", "authoring", "platforms", "cli"]


def test_no_layer_imports_one_above_it():
    assert {folder.name for folder in PACKAGE.iterdir() if (folder / "__init__.py").exists()} == set(LAYERS)
    for position, layer in enumerate(LAYERS):
        for file in (PACKAGE / layer).rglob("*.py"):
            imported = re.findall(r"^\s*(?:from|import) grader\.(\w+)", file.read_text("utf-8"), re.MULTILINE)
            assert set(imported).isdisjoint(LAYERS[position + 1 :]), file
