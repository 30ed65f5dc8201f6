"""Reads code as the steps that it takes and the conditions of each step. Nothing is run.

A name is replaced by the value that it holds, a helper by its body, and a comprehension by a loop. So names,
temporary variables and the order of lines leave no trace, and a line whose value is never used is no step.
"""

import ast
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from grader.classroom.similarity.terms import Term, term

_MOST_NODES = 10_000  # read for one answer; helpers that call each other would multiply without this
_IDLE_CALLS = {"print", "display", "debug", "info"}
_MODULES = {"np", "numpy", "pd", "pandas", "math", "collections", "itertools", "heapq", "copy", "statistics"}
FunctionOrLambda = ast.FunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp


class Precondition(NamedTuple):
    """A loop or a condition that a step is under."""

    test: Term
    holds: bool = True


Guards = tuple[Precondition, ...]


class Step(NamedTuple):
    action: Term
    guards: Guards


class Variable(Term):
    """A name whose value depends on the path taken. Its assignments are steps only if it is used."""

    __slots__ = ("assignments",)
    assignments: list[Step]


class TooLong(Exception):
    pass


def steps_of(body: list[ast.stmt], name: str, tasks: Collection[str]) -> tuple[list[Step], list[Term]]:
    """Return the steps of the answer to the task `name`, and every term in them."""
    reader = _Reader([], {}, tasks, [_MOST_NODES], ())
    with suppress(TooLong, RecursionError):  # the steps so far are compared
        reader.answer(body, name)
    steps, terms, listed = reader.steps, dict[Term, None](), set[int]()
    for step in steps:  # grows as variables turn out to be used
        pending = [step.action, *(guard.test for guard in step.guards[-8:])]
        while pending:
            if (found := pending.pop()) not in terms:
                terms[found] = None
                pending += found.parts
                if isinstance(found, Variable) and id(found.assignments) not in listed:
                    listed.add(id(found.assignments))
                    steps += found.assignments
    return steps, list(terms)


class _Reader:
    """Reads one function's body, or the top level."""

    def __init__(
        self,
        steps: list[Step],
        functions: dict[str, FunctionOrLambda],
        tasks: Collection[str],
        budget: list[int],
        callers: tuple[FunctionOrLambda, ...],
    ) -> None:
        self.steps, self.functions, self.tasks = steps, functions, tasks
        self.budget, self.callers = budget, callers
        self.values: dict[str, Term] = {}
        self.assignments: dict[str, list[Step]] = {}
        self.guards: Guards = ()

    def answer(self, body: list[ast.stmt], name: str) -> None:
        self.block(body)
        classes = [node for node in body if isinstance(node, ast.ClassDef)]
        methods = [m for node in classes for m in node.body if isinstance(m, ast.FunctionDef)]
        # A task that is no one name, such as a plot or a class, is answered by all of the code.
        names = [name] if name in self.values or name in self.functions else [*self.values, *self.functions]
        for value in [self.values[each] for each in names if each in self.values]:
            self.act(Term("return", value, line=value.line))
        for function in [*methods, *(self.functions[each] for each in names if each in self.functions)]:
            given = [Term(f"parameter {place}") for place in range(len(function.args.args))]
            self.act(Term("return", result := self.inline(function, given, {}), line=result.line))

    def act(self, action: Term) -> None:
        if action.label != "return" or action.parts[0].label != "None":
            self.steps.append(Step(action, self.guards))

    def inline(self, function: FunctionOrLambda, given: Sequence[Term], named: dict[str, Term]) -> Term:
        """Read a function's body in place of a call to it, and return its result."""
        inner = _Reader(self.steps, dict(self.functions), self.tasks, self.budget, (*self.callers, function))
        parameters = [parameter.arg for parameter in function.args.args]
        inner.values = self.values | dict.fromkeys(parameters, Term("default"))
        inner.values |= dict(zip(parameters, given, strict=False)) | named
        inner.guards = self.guards
        if isinstance(function, ast.Lambda):
            return inner.value(function.body)
        for place, node in enumerate(function.body):
            if isinstance(node, ast.Return) and not isinstance(node.value, ast.IfExp):
                if not inner.block(function.body[:place]) and inner.guards == self.guards:
                    return inner.value(node.value)
                inner.statement(node)
                return Term("None")
        inner.block(function.body)
        return Term("None")

    # Statements. These methods tell whether the code after them is never reached.

    def block(self, body: Sequence[ast.stmt]) -> bool:
        return any(self.statement(node) for node in body)

    def statement(self, node: ast.stmt) -> bool:
        line = node.lineno
        if appended := _appended(node):
            self.act(Term("append", *map(self.value, appended), line=line))
            return False
        match node:
            case ast.Return(ast.IfExp(test, yes, no)):
                return self.branch(test, [ast.Return(yes, lineno=line)], [ast.Return(no, lineno=line)])
            case ast.Assign(targets, ast.IfExp(test, yes, no)):
                self.branch(test, *([ast.Assign(targets, side, lineno=line)] for side in (yes, no)))
            case ast.Assign([ast.Name(name)], ast.Lambda() as function) | (ast.FunctionDef(name) as function):
                self.functions[name] = function
                self.values.pop(name, None)
            case ast.Assign(targets, value):
                result = self.value(value)
                for target in targets:
                    self.assign(target, result)
            case ast.AnnAssign(target, _, value) if value:
                self.assign(target, self.value(value))
            case ast.AugAssign(target, operator, value):
                label = type(operator).__name__
                self.assign(target, term(label, self.value(target), self.value(value), line=line))
            case ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(_, name))) if name in _IDLE_CALLS:
                pass
            case ast.Expr(ast.Call() | ast.Yield() | ast.YieldFrom() as value):
                if (result := self.value(value)).parts:
                    self.act(result)
            case ast.Return(value):
                self.act(Term("return", self.value(value), line=line))
                return True
            case ast.Raise() | ast.Break():
                self.act(Term(type(node).__name__, line=line))
                return True
            case ast.Continue():
                return True
            case ast.Delete(targets):
                for target in (target for target in targets if isinstance(target, ast.Subscript)):
                    self.act(Term("pop", self.value(target.value), self.value(target.slice), line=line))
            case ast.If(test, yes, no):
                return self.branch(test, yes, no)
            case ast.For(target, source, body, after):
                self.loop(body, target, self.value(source))
                self.block(after)
            case ast.While():
                self.repeat(node)
            case ast.Import(names):
                self.values |= {alias.asname or alias.name: Term("module") for alias in names}
            case ast.Try(body, handlers, after, final):
                self.block([*body, *after])
                for handler in handlers:
                    self.branch(handler.type or ast.Constant("error"), handler.body, [])
                self.block(final)
            case ast.With(items, body):
                for item in items:
                    self.act(self.value(item.context_expr))
                return self.block(body)
            case ast.Match(subject, cases):
                for case in cases:
                    self.branch(subject, case.body, [])
        return False

    def assign(self, target: ast.expr, value: Term) -> None:
        line = target.lineno
        match target:
            case ast.Name(name):
                if self.guards and value is not self.values.get(name):
                    step = Step(Term("assign", value, line=line), self.guards)
                    self.assignments.setdefault(name, []).append(step)
                self.values[name] = value
            case ast.Tuple(targets) | ast.List(targets):
                is_spelled_out = value.label == "List" and len(value.parts) == len(targets)
                for place, each in enumerate(targets):
                    part = Term("Subscript", value, Term(str(place)), line=line)
                    self.assign(each, value.parts[place] if is_spelled_out else part)
            case _:
                self.act(Term("store", self.value(target), value, line=line))

    def vary(self, name: str) -> None:
        if not isinstance(first := self.values.get(name, Term("None")), Variable):
            self.values[name] = variable = Variable("variable", first, line=first.line)
            variable.assignments = self.assignments.setdefault(name, [])

    def branch(self, test: ast.expr, yes: Sequence[ast.stmt], no: Sequence[ast.stmt]) -> bool:
        condition, before, outer = self.value(test), self.values, self.guards
        if condition.label in ("True", "False", "0", "1"):
            return self.block(yes if condition.label in ("True", "1") else no)
        open_ends = []
        for body, holds in ((yes, True), (no, False)):
            self.values, self.guards = dict(before), (*outer, *_guards(condition, holds))
            if not self.block(body):
                open_ends.append((self.values, self.guards))
        if len(open_ends) == 1:  # what follows an early exit is its `else`
            self.values, self.guards = open_ends[0]
            return False
        self.values, self.guards = before, outer
        for name in [n for values, _ in open_ends for n in values if values[n] is not before.get(n)]:
            self.vary(name)
        return not open_ends

    def loop(self, body: Sequence[ast.stmt], head: ast.expr, source: Term | None = None) -> None:
        """`head` is the target of a `for` over `source`, or else the test of a `while`."""
        outer, changed = self.guards, list(_assigned(body))
        for name in changed:
            self.vary(name)
        at_start = {name: self.values[name] for name in changed}
        if source:
            self.guards = ()
            self.assign(head, item := term("item", source, line=head.lineno))
            item = item.parts[0] if item.label == "List" else item
            self.guards = (*outer, Precondition(Term("for", *item.parts, line=head.lineno)))
        else:
            self.guards = (*outer, Precondition(Term("while", self.value(head), line=head.lineno)))
        self.block(body)
        self.values, self.guards = self.values | at_start, outer

    def repeat(self, node: ast.While) -> None:
        """A `while` that counts up to a limit is a `for`."""
        match node:
            case ast.While(ast.Constant(True), [ast.If(stop, [ast.Break()], []), *rest]):
                node = ast.While(
                    ast.UnaryOp(ast.Not(), stop, lineno=node.lineno), rest, [], lineno=node.lineno
                )
        for step in node.body:
            if (counter := _counted(step)) in self.values:
                start, self.values[counter] = self.values[counter], Term("counter")
                test, self.values[counter] = self.value(node.test), start
                if test.label == "Lt" and test.parts and test.parts[0].label == "counter":
                    body = [other for other in node.body if other is not step]
                    source = term("range", start, *test.parts[1:], line=node.lineno)
                    return self.loop(body, ast.Name(counter, lineno=node.lineno), source)
        return self.loop(node.body, node.test)

    # Expressions

    def value(self, node: ast.AST | None) -> Term:
        self.budget[0] -= 1
        if self.budget[0] < 0:
            raise TooLong
        line = getattr(node, "lineno", 0)
        match node:
            case ast.Name(name):
                if name in self.values:
                    return self.values[name]
                if name in self.functions and name not in self.tasks:
                    return self.passed(self.functions[name])
                return Term("module" if name in _MODULES else name)
            case None:
                return Term("None")
            case ast.Constant(int(value) | float(value)) if not isinstance(value, bool):
                return Term(f"{value:g}" if value < 1e300 else "large")
            case ast.Constant(value):
                return Term(repr(value)[:40])
            case ast.Call():
                return self.call(node)
            case ast.BinOp(left, operator, right):
                return term(type(operator).__name__, self.value(left), self.value(right), line=line)
            case ast.UnaryOp(sign, operand):
                return term(type(sign).__name__, self.value(operand), line=line)
            case ast.BoolOp(joint, operands):
                return term(type(joint).__name__, *map(self.value, operands), line=line)
            case ast.Compare(left, relations, others):
                sides = [self.value(side) for side in (left, *others)]
                tests = [
                    term(type(r).__name__, *sides[i : i + 2], line=line) for i, r in enumerate(relations)
                ]
                return term("And", *tests, line=line) if tests[1:] else tests[0]
            case ast.Attribute(owner, name):
                return self.applied(name, [self.value(owner)], line)
            case ast.Slice(start, stop, stride):
                return term("Slice", *map(self.value, (start, stop, stride)), line=line)
            case ast.Lambda():
                return self.passed(node)
            case ast.NamedExpr(target, inner):
                self.assign(target, result := self.value(inner))
                return result
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                return self.collect(node)
        parts = [self.value(part) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        return term(type(node).__name__, *parts, line=line)

    def passed(self, function: FunctionOrLambda) -> Term:
        if function in self.callers:
            return Term("recursion")
        given = [Term("argument")] * len(function.args.args)
        return Term("function", self.inline(function, given, {}), line=function.lineno)

    def call(self, node: ast.Call) -> Term:
        match node:
            case ast.Call(ast.Name("sum"), [ast.ListComp() | ast.GeneratorExp() as items]):
                return self.collect(items, adding=True)
        given = [self.value(argument) for argument in node.args]
        named = {keyword.arg or "": self.value(keyword.value) for keyword in node.keywords}
        match node.func:
            case ast.Name(name) if name not in self.values:
                helper = self.functions.get(name)
            case ast.Attribute(ast.Name(module), name) if (
                name in self.functions and module not in self.values
            ):
                helper = self.functions[name]
            case ast.Attribute(owner, name):
                helper, given = None, [self.value(owner), *given]
            case other:
                helper, name, given = None, "call", [self.value(other), *given]
        if helper in self.callers:
            name = "recursion"
        elif helper and name not in self.tasks:
            return self.inline(helper, given, named)
        given += [Term(f"{key}=", named[key], line=node.lineno) for key in sorted(named)]
        return self.applied(name, given, node.lineno)

    def applied(self, name: str, given: list[Term], line: int) -> Term:
        """`np.sum(x)`, `x.sum()` and `sum(x)` are one term."""
        return term(name, *(part for part in given if part.label != "module"), line=line)

    def collect(self, node: Comprehension, *, adding: bool = False) -> Term:
        """Read a comprehension as the loop that it stands for."""
        at: dict[str, Any] = {"lineno": node.lineno}
        made = ast.Name(f"made {id(node)}", **at)
        step: ast.stmt
        if isinstance(node, ast.DictComp):
            start, step = "Dict", ast.Assign([ast.Subscript(made, node.key, **at)], node.value, **at)
        elif adding:
            start, step = "0", ast.AugAssign(made, ast.Add(), node.elt, **at)
        else:
            start, method = ("set", "add") if isinstance(node, ast.SetComp) else ("List", "append")
            step = ast.Expr(ast.Call(ast.Attribute(made, method, **at), [node.elt], [], **at), **at)
        for clause in reversed(node.generators):
            for test in reversed(clause.ifs):
                step = ast.If(test, [step], [], **at)
            step = ast.For(clause.target, clause.iter, [step], [], **at)
        outer, self.values = self.values, self.values | {made.id: Term(start, line=node.lineno)}
        self.statement(step)
        result, self.values = self.values[made.id], outer
        return result


def _guards(condition: Term, holds: bool) -> list[Precondition]:
    """Split a condition into its plain tests, so that `if a and b` is like one `if` inside another."""
    pending, guards = [Precondition(condition, holds)], list[Precondition]()
    while pending and len(guards) + len(pending) < 20:
        test, holds = guard = pending.pop()
        if test.label in ("Not", "And"):
            pending += [Precondition(part, holds != (test.label == "Not")) for part in reversed(test.parts)]
        else:
            guards.append(guard)
    return guards


def _update(node: ast.stmt) -> tuple[ast.Name, ast.expr] | None:
    """Return `x` and `y` of `x += y` or `x = x + y`."""
    match node:
        case ast.AugAssign(ast.Name() as target, ast.Add(), added):
            return target, added
        case ast.Assign([ast.Name() as target], ast.BinOp(ast.Name(name), ast.Add(), added)):
            return (target, added) if name == target.id else None
        case ast.Expr(ast.Call(ast.Attribute(ast.Name() as target, "extend"), [added])):
            return target, added
    return None


def _appended(node: ast.stmt) -> tuple[ast.expr, ast.expr] | None:
    match _update(node):
        case (target, ast.List([item]) | ast.Tuple([item])):
            return target, item
    return None


def _counted(node: ast.stmt) -> str:
    match _update(node):
        case (target, ast.Constant(1)):
            return target.id
    return ""


def _assigned(body: Sequence[ast.AST]) -> Iterator[str]:
    for node in body:
        match node:
            case ast.Name(name):
                yield name
            case ast.Tuple(targets) | ast.List(targets):
                yield from _assigned(targets)
            case ast.Assign(targets) if not _appended(node):
                yield from _assigned(targets)
            case ast.AugAssign(target) | ast.AnnAssign(target) if not _appended(node):
                yield from _assigned([target])
            case _:
                for field in ("body", "orelse", "handlers"):
                    yield from _assigned(getattr(node, field, ()))
