"""Tells the names that a statement only looks at from those that it may change or pass on."""

import ast
from collections.abc import Iterator

# These neither change their arguments nor return a way to change them.
_READ_ARGUMENTS = frozenset(
    "print display len sum abs round int float str repr range isinstance fit fit_predict predict score "
    "predict_proba cross_val_score cross_validate cross_val_predict learning_curve validation_curve "
    "GridSearchCV RandomizedSearchCV train_test_split plot scatter hist bar boxplot imshow heatmap".split()
)
# The same holds for the object that these are called on.
_READ_OBJECT = frozenset(
    "describe info corr mean median std sum count value_counts nunique isna isnull hist plot boxplot".split()
)
# These change nothing, but their result may share data with the object.
_PARTS = frozenset("drop head tail copy to_numpy reshape ravel astype keys values items get".split())


def handled(statement: ast.stmt, own: set[str]) -> set[str]:
    """Return the names that it does more than look at. `own` are the names of the student's functions."""
    names = set()
    waiting: list[tuple[ast.AST, bool]] = [(statement, False)]
    while waiting:
        node, is_looked_at = waiting.pop()
        if isinstance(node, ast.Name) and not is_looked_at:
            names.add(node.id)
        waiting += _parts(node, is_looked_at, own)
    return names


def _parts(node: ast.AST, is_looked_at: bool, own: set[str]) -> Iterator[tuple[ast.AST, bool]]:
    if not isinstance(node, ast.Call):
        passes_on = isinstance(node, ast.Attribute | ast.Subscript | ast.keyword | ast.BinOp | ast.Tuple)
        looks = isinstance(node, ast.Compare | ast.FormattedValue | ast.Expr) or passes_on and is_looked_at
        yield from ((part, looks) for part in ast.iter_child_nodes(node))
        return
    name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
    is_known = name not in own and not any(keyword.arg in ("inplace", "out") for keyword in node.keywords)
    is_method = is_known and isinstance(node.func, ast.Attribute)
    yield node.func, is_method and (name in _READ_OBJECT or name in _PARTS and is_looked_at)
    yield from ((part, is_known and name in _READ_ARGUMENTS) for part in (*node.args, *node.keywords))
