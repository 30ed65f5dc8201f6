"""Lines that write to something that outlives a case, even lines that only a wrong answer reaches."""

import ast
import re
from collections.abc import Iterator

from grader.authoring.lint.source import CheckSource, Function, called

_CHANGERS = (
    "add append appendleft clear discard extend fill insert pop popitem popleft remove reverse setdefault "
    "sort update"
).split()
_DRAW = re.compile(r"((np|numpy)\.)?random\.(?!seed|default_rng|[gs]et_?state)[a-z_]+")
_WIDE = re.compile(r"fixture\(.*scope='(?!function)")
SHARED = (
    "which outlives the case, so one student's mark could depend on another's. "
    "Create or copy it inside the check, or in a fixture without `scope`."
)


class Writes:
    def __init__(self, source: CheckSource, tasks: list[str]) -> None:
        self.problems: list[str] = []
        self.caches: set[str] = set()  # names under which only what the key decides is kept
        self._per_case = {*tasks, "rng", "request"}
        self._helpers = {file.stem for file in source.files}
        functions = source.running()
        cached = (f.name for _, f in functions if any("cache" in ast.unparse(d) for d in f.decorator_list))
        self._remembering = {"globals", *cached}  # calls that give the same object each time
        self._wide = {f.name for _, f in functions if _WIDE.search(ast.unparse(ast.List(f.decorator_list)))}
        is_seeded = any(called(node) == "seed" for _, function in functions for node in ast.walk(function))
        for file, function in functions:
            self._read(file, source.trees[file], function)
            for node in ast.walk(ast.Module(function.body, [])) if not is_seeded else ():
                if isinstance(node, ast.Call) and _DRAW.fullmatch(ast.unparse(node.func)):
                    self.problems.append(
                        f"{file}:{node.lineno}: {function.name} draws from the global generator, so students "
                        "would get different inputs. Use `rng`, or np.random.default_rng(1) if it is visible."
                    )

    def _read(self, file: str, module: ast.Module, function: Function) -> None:
        nodes = list(ast.walk(function))
        declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
        parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
        local = parameters - {"cls", *_with_mutable_default(function), *self._wide}
        local |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)} - declared
        local |= {node.name for node in nodes[1:] if isinstance(node, Function | ast.ClassDef)}
        libraries = {
            (alias.asname or alias.name).partition(".")[0]
            for node in (*module.body, *nodes)
            if isinstance(node, ast.Import | ast.ImportFrom)
            for alias in node.names
            if (getattr(node, "module", None) or alias.name) not in self._helpers
        }
        for target, value, is_store in (write for node in nodes for write in _writes(node)):
            path = ast.unparse(target)
            root = re.split(r"[.\[]", path)[0]
            is_class = path.startswith(("type(self)", "self.__class__", "request.cls", "request.module"))
            is_made_here = not root.isidentifier() and root.partition("(")[0] not in self._remembering
            if not is_class and (root in local or is_made_here):
                continue
            if isinstance(target, ast.Name) and is_store and root not in declared:
                continue
            inputs = _inputs(value, nodes) & parameters
            if root in libraries and not (is_store and inputs):
                continue  # such as np.append(...), or a setting of matplotlib
            holder = target.value if isinstance(target, ast.Subscript) else target
            name = re.findall(r"\w+", ast.unparse(holder))[-1]
            key = _inputs(target, nodes) | {"self", "cls"}
            if (
                is_store
                and inputs <= key
                and not inputs & self._per_case
                and _fills_a_gap(name, value, nodes)
            ):
                self.caches.add(name)
            else:
                self.problems.append(
                    f"{file}:{target.lineno}: {function.name} changes `{ast.unparse(holder)}`, {SHARED}"
                )


def _writes(node: ast.AST) -> Iterator[tuple[ast.expr, ast.AST, bool]]:
    """Yield what a node changes, where the new value comes from, and whether it is an assignment."""
    match node:
        case ast.Assign(targets=targets, value=value):
            parts = (part for target in targets for part in ast.walk(target))
            for part in (p for p in parts if isinstance(p, ast.Name | ast.Attribute | ast.Subscript)):
                yield from [(part, value, True)] if isinstance(part.ctx, ast.Store) else []
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            yield target, value, True
        case ast.AugAssign(target=target):
            yield target, node, True
        case ast.Delete(targets=targets):
            yield from ((target, node, False) for target in targets)
        case ast.Call(func=ast.Attribute(value=owner, attr="setdefault"), args=[key, value]):
            yield ast.copy_location(ast.Subscript(owner, key), node), value, True
        # A call whose result is used, such as `frame.add(1)`, is left to the rehearsal.
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner, attr=method))) if method in _CHANGERS:
            yield from [] if method == "setdefault" else [(owner, node, False)]


def _inputs(value: ast.AST, nodes: list[ast.AST]) -> set[str]:
    """Return the names that a value is made from, through the function's own variables."""
    made_from = [(write[0], write[1]) for node in nodes for write in _writes(node)]
    made_from += [(node.target, node.iter) for node in nodes if isinstance(node, ast.For)]
    names = list(_names(value))
    for name in names:  # grows as it goes
        names += {
            new for target, source in made_from if getattr(target, "id", "") == name for new in _names(source)
        } - {*names}
    return set(names)


def _fills_a_gap(name: str, value: ast.AST, nodes: list[ast.AST]) -> bool:
    """Say whether the function stores this only when it is missing, as a cache does."""
    if name in _names(value):
        return False
    asks = rf" in \S*\b{name}\b|\b{name} is( not)? None|not {name}$|hasattr\(.*'{name}'"
    tests = (ast.unparse(node.test) for node in nodes if isinstance(node, ast.If))
    handles = (ast.unparse(n.type) for n in nodes if isinstance(n, ast.ExceptHandler) and n.type)
    gets = (ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call))
    return (
        any(re.search(asks, test) for test in tests)
        or "KeyError" in handles
        or any(get.endswith((f"{name}.get", f"{name}.setdefault")) for get in gets)
    )


def _with_mutable_default(function: Function) -> list[str]:
    arguments = function.args
    pairs = [
        *zip(reversed([*arguments.posonlyargs, *arguments.args]), reversed(arguments.defaults), strict=False),
        *zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True),
    ]
    return [
        name.arg for name, default in pairs if isinstance(default, ast.List | ast.Dict | ast.Set | ast.Call)
    ]


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
