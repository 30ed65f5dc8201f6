"""Writes an imported test as the body of a check, in each way that may work, the strongest first."""

import ast
import builtins
import copy
import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from grader.authoring.importers.assignment import OriginalTest
from grader.authoring.importers.names import NotebookNames, free_names
from grader.checking.questions import plain_output
from grader.course.names import binds, reads
from grader.course.source import plain_python
from grader.files.other_graders import without_tools

# In the judge, such a test could pass on the reference and yet test nothing.
_NEEDS_INTERPRETER = {
    r"\b(globals|locals|vars|dir)\(\)|(?<![\w.])(eval|exec|id)\(|\bglobal |__main__|get_ipython|sys\.modules"
    r"|\b(inspect|dis|doctest|tracemalloc)\.|getsource|__code__|\b(In|Out|_i+)\[": "it inspects the code",
    r"\bpatch\b|Mock\(|builtins|sys\.stdin|setattr\(|\bdel (np|pd|math|numpy)\.": "it replaces a function",
    r"\b(os|shutil|pathlib|glob|subprocess|tempfile)\.|(?<![\w.])(open|Path)\("
    r"|\.(to_csv|save\w*|dump)\(": "it uses files",
    r"\bplt\.|\bpyplot\b": "it looks at figures",
    r"shares?_memory|\.base\b| is not (?!None|True|False|Ellipsis|\.\.\.)": "it tests identity",
    r"\b(timeit|time|perf_counter|process_time)\(": "it measures time",
    r"\bwarns\(|catch_warnings|unittest\.main|TextTestRunner": "it watches the interpreter",
}
# The judge must never take a student's text for code, or for the name of a file.
_TRUSTS_TEXT = re.compile(
    r"\b(eval|exec|query|compile|import_module|__import__|system|popen)\(|\b(sympy|pickle|joblib|yaml|patsy)\b"
    r"|\b(read_\w+|load\w*|genfromtxt|fromfile|imread|open)\((?!['\"][^'\"]*['\"][,)])"
)
_VERDICTS = (
    "all allclose any array_equal bool callable equals hasattr isclose isinstance issubclass issubset".split()
)
_COMMENT = re.compile(r"(?i)\s*#(?!.*(solution|begin|end\b|start|prompt)).*\w.*")  # and nothing like a marker
_AUTOTEST = re.compile(r"(?m)^#+ *(?:HASHED +)?AUTOTEST +(.*)$")


class Translation(NamedTuple):
    body: str
    weakness: str = ""  # why it runs in the student's interpreter


def statements(code: str) -> list[ast.stmt]:
    try:
        return ast.parse(plain_python(without_tools(code))).body
    except (SyntaxError, ValueError):
        return []


def translations(
    test: OriginalTest, task: str, names: NotebookNames, earlier: list[str]
) -> Iterator[Translation]:
    """`earlier` holds the code of the tests above, whose effects this one may need."""
    try:
        code = plain_python(without_tools(test.code))
    except SyntaxError as error:
        yield Translation(f"raise SyntaxError({error.msg!r})\n" + textwrap.indent(test.code, "# "))
        return
    nodes = _as_plain_test(ast.parse(code).body, names)
    compared = [node for line in _AUTOTEST.findall(code) for node in statements(line)]
    set_up = "".join(f"{ast.unparse(node)}\n" for node in names.borrowed(free_names(nodes + compared), False))
    if _AUTOTEST.search(code):
        yield from (
            Translation(_autotest(set_up + code, task, wrap), "it is an AUTOTEST")
            for wrap in ("{}", "repr({})")
        )
        return
    borrowed = names.borrowed(free_names(nodes), True)
    text = "\n".join(map(_without_prose, [*borrowed, *nodes]))
    weakness = next((why for sign, why in _NEEDS_INTERPRETER.items() if re.search(sign, text)), "")
    weakness = weakness or "it replaces a function" * any(_patches(node, names) for node in nodes)
    imports = [names.imported(name) for name in free_names([*borrowed, *nodes])]
    if _TRUSTS_TEXT.search(names.with_helpers("\n".join([text, *imports]))):
        weakness = "it could run or open what the student names"
    elif "../solutions/" in text:  # only the judge can read a private file
        weakness = ""
    own = "\n".join(map(ast.unparse, nodes))
    for credit in dict.fromkeys([test.gives_credit and _may_be_points(nodes), False]):
        if not weakness:
            yield Translation(_in_judge(test, task, names, borrowed, nodes, code, credit))
        why = weakness or "it needs the student's own objects, or very many calls"
        yield Translation(_inside(test, task, set_up + own, nodes, credit), why)
    if above := [ast.unparse(node) for code in earlier for node in statements(code)]:
        body = (
            f"grader.inside({task})({_quoted(chr(10).join(above))})\n{_inside(test, task, own, nodes, False)}"
        )
        yield Translation(body, "it needs what earlier tests have changed")


def _without_prose(node: ast.stmt) -> str:
    """A message or a docstring says nothing about what a test does."""
    node = copy.deepcopy(node)
    for part in ast.walk(node):
        if isinstance(part, ast.Constant) and isinstance(part.value, str) and " " in part.value:
            part.value = "../solutions/" * ("../solutions/" in part.value)
    return ast.unparse(node)


def _as_plain_test(nodes: list[ast.stmt], names: NotebookNames) -> list[ast.stmt]:
    """otter calls a test function with the student's values, whether or not the cell does so."""
    function = nodes[0] if nodes and not names.tests_share_names else None
    if not isinstance(function, ast.FunctionDef) or not function.name.startswith("test") or nodes[2:]:
        return nodes
    if not all(ast.unparse(node).startswith(f"{function.name}(") for node in nodes[1:]):
        return nodes
    parameters = [arg.arg for arg in function.args.args]
    if any(isinstance(part, ast.Return) for part in ast.walk(function)):
        values = ", ".join("globals()" if each == "env" else each for each in parameters)
        return [function, *ast.parse(f"_ = {function.name}({values})").body]
    body: list[ast.stmt] = [_FromEnv().visit(node) if "env" in parameters else node for node in function.body]
    needs_env = "env" in parameters and any("env" in reads(node) for node in body)
    return [
        *ast.parse("env = globals()" * needs_env).body,
        *body,
        *ast.parse("pass" * bool(_last_value(body))).body,
    ]


class _FromEnv(ast.NodeTransformer):
    def visit_Subscript(self, node: ast.Subscript) -> Any:
        found = re.fullmatch(r"env\['(\w+)'\]", ast.unparse(node))
        return ast.Name(found[1], node.ctx) if found else self.generic_visit(node)


def _patches(node: ast.stmt, names: NotebookNames) -> bool:
    targets = (
        n.value for n in ast.walk(node) if isinstance(n, ast.Attribute) and not isinstance(n.ctx, ast.Load)
    )
    roots = (ast.unparse(target).partition(".")[0] for target in targets)
    return any(root == "sys" or names.imported(root) for root in roots if root.isidentifier())


def _last_value(nodes: list[ast.stmt]) -> ast.expr | None:
    return nodes[-1].value if nodes and isinstance(nodes[-1], ast.Expr) else None


def _may_be_points(nodes: list[ast.stmt]) -> bool:
    last = _last_value(nodes)
    is_plain = (
        re.match(r"""print\(|display\(|[\w.]*(assert|eq_|ok_)\w*\(|['"]""", ast.unparse(last))
        if last
        else True
    )
    return not is_plain and not _is_verdict(last)


def _is_verdict(node: ast.expr | None) -> bool:
    match node:
        case ast.Compare() | ast.UnaryOp(op=ast.Not()):
            return True
        case ast.BoolOp(values=values):
            return all(map(_is_verdict, values))
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name in _VERDICTS
    return False


def _ending(test: OriginalTest, last: str, is_verdict: bool, credit: bool) -> str:
    """Return the line that judges the value of a test's last line."""
    expected = plain_output(test.result or "")
    if credit:
        return f"grader.credit({last}, out_of={test.points:g})"
    if test.result is not None and is_verdict and expected in ("True", ""):
        return f"assert {last}"
    return f"assert grader.shown({last}) == {expected!r}" if expected else last


def _printing(test: OriginalTest, body: str) -> str:
    if not test.printed.strip():
        return body
    return f"with grader.prints({plain_output(test.printed)!r}):\n{textwrap.indent(body, '    ')}"


def _in_judge(
    test: OriginalTest,
    task: str,
    names: NotebookNames,
    borrowed: list[ast.stmt],
    nodes: list[ast.stmt],
    code: str,
    credit: bool,
) -> str:
    stars = [node for node in nodes if isinstance(node, ast.ImportFrom) and node.names[0].name == "*"]
    names.add([*stars])
    whole = [node for node in (*borrowed, *nodes) if node not in stars]
    free, bound = free_names(whole), {name for node in whole for name in binds(node)}
    imports = {name: line for name in sorted(free) if (line := names.imported(name))}
    theirs = {name for name in free - imports.keys() if name in names.makers or not hasattr(builtins, name)}
    shared = bound & names.used_by_functions & names.anywhere if names.tests_share_names else set()
    shared = {name for name in shared if not names.imported(name) and name in names.makers} - _defined(whole)
    remote = theirs - bound | shared
    lines = [
        *imports.values(),
        *(f"{name}{'_' * (name == task)} = {task}.{name}" for name in sorted(theirs - remote)),
    ]
    source, done = code.split("\n"), 0
    for node in whole:
        if node in nodes:
            lines += [line.strip() for line in source[done : node.lineno - 1] if _COMMENT.fullmatch(line)]
            done = node.end_lineno or done
        text = ast.unparse(_Qualified(task, remote).visit(copy.deepcopy(node)))
        is_last = node is whole[-1] and _last_value(nodes)
        lines.append(_ending(test, text, _is_verdict(_last_value(nodes)), credit) if is_last else text)
    return _printing(test, "\n".join([*lines, *["pass"] * (not whole)]))


def _defined(nodes: list[ast.stmt]) -> set[str]:
    kinds = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
    return {name for node in nodes if isinstance(node, kinds) for name in binds(node)}


class _Qualified(ast.NodeTransformer):
    """Writes `q1.total` for the student's `total`."""

    def __init__(self, task: str, remote: set[str]) -> None:
        self.task, self.remote = task, remote

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Name) and node.id in self.remote:
            return ast.Attribute(ast.Name(self.task, ast.Load()), node.id, node.ctx)
        if isinstance(node, ast.Name) and node.id == self.task:
            return ast.Name(f"{node.id}_", node.ctx)
        if isinstance(node, ast.FunctionDef | ast.Lambda) or hasattr(node, "generators"):
            whole: Any = node if isinstance(node, ast.stmt) else ast.Expr(node)  # type: ignore[arg-type]
            return _Qualified(self.task, self.remote & reads(whole)).generic_visit(node)
        return self.generic_visit(node)


def _inside(test: OriginalTest, task: str, code: str, nodes: list[ast.stmt], credit: bool) -> str:
    last, expected = _last_value(nodes), plain_output(test.result or "")
    is_verdict = test.result is not None and _is_verdict(last) and expected in ("True", "")
    if last and not credit:  # the value may be too large to travel, or of a type that does not
        above, text = code.removesuffix(ast.unparse(nodes[-1])), ast.unparse(last)
        code = above + (
            f"assert {text}" if is_verdict else f"print(repr(({text})))" if expected else f"{text}\npass"
        )
    call = f"grader.inside({task})({_quoted(code)})"
    if expected and last and not is_verdict:
        return _printing(replace(test, printed=f"{test.printed}\n{expected}"), call)
    return _printing(test, _ending(test, call, False, True) if credit else call)


def _autotest(code: str, task: str, wrap: str) -> str:
    """nbgrader compares each of these expressions with its value in the source."""
    lines = [f"run = grader.inside({task})"]
    for position, piece in enumerate(_AUTOTEST.split(code)):
        if position % 2:
            lines += [
                f"run.matches_reference({wrap.format(each.strip())!r})"
                for each in piece.split(";")
                if each.strip()
            ]
        elif own := statements(piece):
            lines.append(f"run({_quoted(chr(10).join(map(ast.unparse, own)))})")
    return "\n".join(lines)


def _quoted(code: str) -> str:
    escaped = code.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    return f'"""\n{textwrap.indent(escaped, "    ")}\n"""'
