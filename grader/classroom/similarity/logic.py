"""Reads code as the steps that it takes and the conditions of each step. Nothing is run.

A name is replaced by the value that it holds, a helper by its body, and a comprehension by a loop. So names,
temporary variables and the order of lines leave no trace, and a line whose value is never used is no step.
"""

import ast
import builtins
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from grader.classroom.similarity.arithmetic import ENDLESS, added, conjuncts, is_test, negated, turns
from grader.classroom.similarity.conditions import ALWAYS, NEVER, TooLong
from grader.classroom.similarity.effects import CHANGING_METHODS, Effects, Guarded
from grader.classroom.similarity.forms import item_of, term
from grader.classroom.similarity.rewrites import as_loop, plain_statement, plain_value
from grader.classroom.similarity.terms import (
    FALSE,
    NONE,
    TRUE,
    Changing,
    Condition,
    Container,
    Number,
    Step,
    Term,
    Variable,
)

_IDLE_CALLS = {"display", "debug", "info", *vars(builtins)} - {"next", "setattr"}
_MODULES = {"np", "numpy", "pd", "pandas", "math", "collections", "itertools", "heapq", "copy", "statistics"}
_RESULT = "the result"
Function = ast.FunctionDef | ast.Lambda
Loop = ast.For | ast.While
Values = dict[str, Term]


class Exit(NamedTuple):
    """Where a path leaves its block."""

    kind: type[ast.stmt]
    path: Condition
    values: Values


def steps_of(body: list[ast.stmt], name: str, tasks: Collection[str]) -> tuple[list[Guarded], list[Term]]:
    """Return the steps of the answer to the task `name`, and every term in them."""
    effects = Effects()
    with suppress(TooLong, RecursionError):  # then its spelling must do
        _Reader(effects, {}, tasks, (), {}, ALWAYS).answer(body, name)
    return effects.used()


class _Reader:
    """Reads one function's body, or the top level."""

    def __init__(
        self,
        effects: Effects,
        functions: dict[str, Function],
        tasks: Collection[str],
        callers: tuple[Function, ...],
        values: Values,
        path: Condition,
    ) -> None:
        self.effects, self.conditions = effects, effects.conditions
        self.functions, self.tasks, self.callers = functions, tasks, callers
        self.values, self.path = values, path  # the path is counted from the start of the innermost loop
        self.exits: list[Exit] = []
        self.rearranged: dict[Term, Term] = {}  # the lists that were sorted in place, for the caller

    def answer(self, body: list[ast.stmt], name: str) -> None:
        self.block(body)
        self.path = ALWAYS
        classes = [node for node in body if isinstance(node, ast.ClassDef)]
        methods = [m for node in classes for m in node.body if isinstance(m, ast.FunctionDef)]
        # A task that is no one name, such as a plot or a class, is answered by all of the code.
        names = [name] if name in self.values or name in self.functions else [*self.values, *self.functions]
        for value in [self.values[each] for each in names if each in self.values]:
            self.give(value)
        for function in [*methods, *(self.functions[each] for each in names if each in self.functions)]:
            given = [Term(f"parameter {place}") for place in range(len(function.args.args))]
            self.give(self.inline(function, given, {}))

    def give(self, result: Term) -> None:
        for value, path in self.conditions.cases(result, ALWAYS):
            if value.label != "None":
                self.effects.line = value.line or self.effects.line
                self.effects.act(Term("return", value), path)

    def inline(self, function: Function, given: Sequence[Term], named: Values) -> Term:
        """Read a function's body in place of a call to it, and return its result."""
        names = [parameter.arg for parameter in function.args.args]
        defaults = zip(reversed(names), map(self.value, reversed(function.args.defaults)), strict=False)
        values = dict(defaults) | dict(zip(names, given, strict=False)) | named
        body = [ast.Return(function.body)] if isinstance(function, ast.Lambda) else function.body
        return self.result(body, values, function)

    def result(self, body: Sequence[ast.stmt], values: Values, *function: Function) -> Term:
        callers, line = (*self.callers, *function), self.effects.line
        inner = _Reader(
            self.effects, dict(self.functions), self.tasks, callers, self.values | values, self.path
        )
        inner.block([*body, ast.Return(None)])
        self.effects.line = line or self.effects.line
        if inner.rearranged:
            self.values = {name: inner.rearranged.get(old, old) for name, old in self.values.items()}
        return self.conditions.choice([(exit.values.get(_RESULT, NONE), exit.path) for exit in inner.exits])

    # Statements

    def block(self, body: Sequence[ast.stmt]) -> None:
        for node in body:
            if self.path != NEVER:
                self.effects.line = getattr(node, "lineno", 0) or self.effects.line
                self.statement(plain_statement(node))

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign([ast.Name(name)], ast.Lambda() as function) | (ast.FunctionDef(name) as function):
                self.functions[name] = function
                self.values.pop(name, None)
            case ast.Assign(targets, value):
                result = self.value(value)
                for target in targets:
                    self.assign(target, result)
            case ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(_, "debug" | "info" as name))) if (
                name in _IDLE_CALLS and name not in self.functions
            ):
                pass
            case ast.Expr(ast.Call(ast.Attribute(ast.Name() as whole, "sort" | "reverse" as how), [], named)):
                new = self.value(
                    ast.Call(ast.Name("sorted" if how == "sort" else "reversed"), [whole], named)
                )
                old = self.value(whole)
                first = next((key for key, now in self.rearranged.items() if now is old), old)
                self.values[whole.id] = self.rearranged[first] = new
            case ast.Expr(ast.ListComp() | ast.IfExp() as value):
                self.value(value)
            case ast.Expr(ast.Call(ast.Attribute(_, name)) as value) if name in CHANGING_METHODS:
                self.value(value)
            case ast.Expr(ast.Call(ast.Name(name)) as value) if name in self.functions:
                self.value(value)
            case ast.Expr(ast.Call() | ast.Yield() | ast.YieldFrom() as value):
                self.effects.act(self.value(value), self.path)
            case ast.Return(value):
                self.values[_RESULT] = self.value(value)
                self.leave(ast.Return)
            case ast.Break() | ast.Continue():
                self.leave(type(node))
            case ast.Raise():  # the path goes on, so that a check of the input leaves the other steps alone
                self.effects.act(Term("raise"), self.path)
            case ast.If(test, yes, no):
                self.branch(self.conditions.of(self.value(test)), yes, no)
            case ast.For() | ast.While():
                self.loop(node)
            case ast.Import(names):
                self.values |= {alias.asname or alias.name: Term("module") for alias in names}
            case ast.Try(body, handlers, after, final):
                for handler in handlers:
                    self.branch(self.conditions.of(Changing("error")), handler.body, [])
                self.block([*body, *after, *final])
            case ast.With(items, body):
                for item in items:
                    self.effects.act(self.value(item.context_expr), self.path)
                self.block(body)
            case ast.Match(subject, cases):
                for case in cases:
                    self.branch(self.conditions.of(Changing("case", self.value(subject))), case.body, [])

    def assign(self, target: ast.expr, value: Term) -> None:
        match target:
            case ast.Name(name):
                self.values[name] = value
            case ast.Tuple(targets) | ast.List(targets):
                is_spelled_out = value.label == "List" and len(value.parts) == len(targets)
                for place, each in enumerate(targets):
                    part = value.parts[place] if is_spelled_out else term("Subscript", value, Number(place))
                    self.assign(each, part)
            case ast.Subscript(owner) | ast.Attribute(owner):
                slot, whole = self.value(target), self.tried(owner)
                for case, path in self.conditions.cases(value, self.path):
                    if case.identity != slot.identity:
                        self.effects.act(Term("store", slot, case), path, whole)

    def leave(self, kind: type[ast.stmt]) -> None:
        self.exits.append(Exit(kind, self.path, dict(self.values)))
        self.path = NEVER

    def branch(self, holds: Condition, yes: Sequence[ast.stmt], no: Sequence[ast.stmt]) -> None:
        before, outer, ends = self.values, self.path, []
        paths = self.conditions.both(outer, holds), self.conditions.without(outer, holds)
        for body, path in zip((yes, no), paths, strict=True):
            self.values, self.path = dict(before), path
            self.block(body)
            ends.append(Exit(ast.If, self.path, self.values))
        self.join(ends)

    def join(self, ends: list[Exit]) -> None:
        """Go on from where these paths meet."""
        ends = [end for end in ends if end.path != NEVER]
        self.path = self.conditions.any(end.path for end in ends)
        self.values = {name: value for end in ends for name, value in end.values.items()}
        for name, value in self.values.items() if ends[1:] else ():
            if any(end.values.get(name, value) is not value for end in ends):
                options = [(end.values[name], end.path) for end in ends if name in end.values]
                self.values[name] = self.conditions.choice(options)

    # Loops. Each has a count of turns and a position, from which its item and its counters follow.

    def loop(self, node: Loop) -> None:
        before, outer = self.values, self.path
        source = self.value(node.iter) if isinstance(node, ast.For) else ENDLESS
        strides = self.strides(node, source)
        if self.effects.is_trial:
            self.values, self.path = before | {name: Variable(NONE) for name in strides}, outer
            return
        variables = {name: _variable(before.get(name, NONE)) for name in strides if not strides[name]}

        def at(position: Term) -> Values:
            counters = {name: added((before[name], 1), (position, by)) for name, by in strides.items() if by}
            return before | variables | counters

        if isinstance(node, ast.For):
            count = term("len", source)
        else:
            self.values, self.path = at(position := Changing("position")), outer
            count = turns(self.tried(node.test), position)
        if isinstance(count, Number) and count.amount <= 0:
            self.values, self.path = before, outer
            return
        loop, position = self.effects.loop(count, outer), Changing("position", count)
        exits = self.turn(node, source, position, at(position), self.conditions.of(loop))
        ended = at(position if count is ENDLESS else count)
        for name, variable in variables.items():
            ended[name] = self.carry(variable, before.get(name, NONE), self.values.get(name, variable))
        stops = self.conditions.any(exit.path for exit in exits)
        loop.changes += [Step(Term("stop", loop), stops)] if stops != NEVER else []
        exits = [exit._replace(path=self.conditions.both(outer, exit.path)) for exit in exits]
        self.exits += [exit for exit in exits if exit.kind is ast.Return]
        self.values, self.path = ended, self.conditions.without(outer, stops)
        self.block(node.orelse)
        breaks = [exit for exit in exits if exit.kind is ast.Break]
        self.join([*breaks, Exit(ast.For, self.path, self.values)])

    def turn(self, node: Loop, source: Term, position: Term, values: Values, path: Condition) -> list[Exit]:
        """Read the body once, up to the start of the next turn. Return the paths that leave the loop."""
        outer, self.exits, self.values, self.path = self.exits, [], values, path
        if isinstance(node, ast.For):
            self.assign(node.target, item_of(source, position))
        else:
            tests = conjuncts(self.value(node.test))
            rest = [test for test in tests if turns(test, position) is ENDLESS]
            self.branch(self.conditions.of(Term("And", *rest)), [], [ast.Break()])
        self.block([*node.body, ast.Continue()])
        exits, self.exits = self.exits, outer
        self.join([exit for exit in exits if exit.kind is ast.Continue])
        return [exit for exit in exits if exit.kind is not ast.Continue]

    def strides(self, node: Loop, source: Term) -> dict[str, float]:
        """Try a turn, to see which names it changes. One that grows evenly has its stride, the others 0."""
        self.conditions.spend(len(self.values) // 4)
        unknown = {
            name: old if isinstance(old, Container) else Changing("any") for name, old in self.values.items()
        }
        was_trial, self.effects.is_trial = self.effects.is_trial, True
        self.turn(node, source, Changing("position"), dict(unknown), ALWAYS)
        self.effects.is_trial = was_trial
        gains = {
            name: added((new, 1), (unknown[name], -1)) if name in unknown else NONE
            for name, new in self.values.items()
            if new.identity != unknown.get(name, NONE).identity
        }
        return {name: gain.amount if isinstance(gain, Number) else 0 for name, gain in gains.items()}

    def tried(self, node: ast.expr) -> Term:
        was_trial, self.effects.is_trial = self.effects.is_trial, True
        result, self.effects.is_trial = self.value(node), was_trial
        return result

    def carry(self, held: Term, first: Term, value: Term) -> Term:
        """Note what a turn leaves in a variable, and return the variable's value after the loop."""
        variable = held.parts[0] if is_test(held) else held
        assert isinstance(variable, Variable)
        if first.label not in ("True", "False"):
            self.effects.assign(variable, value, self.path)
            return held
        was, now = (
            self.conditions.of(variable),
            self.conditions.of(negated(value) if is_test(held) else value),
        )
        raised = self.conditions.both(self.path, self.conditions.given(now, was, holds=False))
        lowered = self.conditions.without(self.path, self.conditions.given(now, was, holds=True))
        self.effects.assign(variable, TRUE, raised)
        self.effects.assign(variable, FALSE, lowered)
        # A flag that is only ever raised is like a search that stops at the first find.
        found = [(negated(first), raised), (first, self.conditions.without(ALWAYS, raised))]
        return held if lowered != NEVER else self.conditions.choice(found)

    # Expressions

    def value(self, node: ast.AST | None) -> Term:
        self.conditions.spend()
        if isinstance(node, ast.Name):
            return self.named(node.id)
        result = self.result(body, {}) if (body := as_loop(node)) else self.expression(plain_value(node))
        if result.parts and not result.line:
            result.line = getattr(node, "lineno", self.effects.line)
        return result

    def named(self, name: str) -> Term:
        if name in self.values:
            return self.values[name]
        if name in self.functions and name not in self.tasks:
            return self.passed(self.functions[name])
        return Term("module" if name in _MODULES else name)

    def expression(self, node: ast.AST | None) -> Term:
        match node:
            case None:
                return NONE
            case ast.Constant(int(value) | float(value)):
                return Number(value if isinstance(value, bool) else float(min(value, 1e300)))
            case ast.Constant(value):
                return Term(repr(value)[:40])
            case ast.Call():
                return self.call(node)
            case ast.BinOp(left, operator, right):
                return self.effects.apply(
                    self.path, type(operator).__name__, self.value(left), self.value(right)
                )
            case ast.UnaryOp(sign, operand):
                return term(type(sign).__name__, self.value(operand))
            case ast.BoolOp(joint, operands):
                return term(type(joint).__name__, *map(self.value, operands))
            case ast.Compare(left, relations, others):
                sides = [self.value(side) for side in (left, *others)]
                tests = [self.apply(type(r).__name__, *sides[i : i + 2]) for i, r in enumerate(relations)]
                return Term("And", *tests) if tests[1:] else tests[0]
            case ast.IfExp(test, yes, no):
                return self.result([ast.If(test, [ast.Return(yes)], [ast.Return(no)])], {})
            case ast.Attribute(owner, name):
                return self.apply(name, self.value(owner))
            case ast.Slice(start, stop, stride):
                return Term("Slice", *map(self.value, (start, stop, stride)))
            case ast.Lambda():
                return self.passed(node)
            case ast.NamedExpr(target, inner):
                self.assign(target, result := self.value(inner))
                return result
        parts = [self.value(part) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        if isinstance(node, ast.List | ast.Tuple | ast.Set | ast.Dict):
            return Container(type(node).__name__.replace("Tuple", "List"), *parts)
        return term(type(node).__name__, *parts)

    def passed(self, function: Function) -> Term:
        if function in self.callers:
            return Term("recursion")
        return Term("function", self.inline(function, [Term("argument")] * len(function.args.args), {}))

    def call(self, node: ast.Call) -> Term:
        given = [self.value(argument) for argument in node.args]
        named = {keyword.arg or "": self.value(keyword.value) for keyword in node.keywords}
        helper: Function | None
        match node.func:
            case ast.Name(name) if name not in self.values:
                helper = self.functions.get(name)
            case ast.Attribute(ast.Name(module), name) if (
                name in self.functions and module not in self.values
            ):
                helper = self.functions[name]
            case ast.Attribute(owner, name):
                helper, given = None, [self.value(owner), *given]
                if name in CHANGING_METHODS and given[0].label != "module":
                    return self.effects.change(name, given[0], given[1:], self.path)
            case ast.Lambda() as helper:
                name = ""
            case other:
                helper, name, given = None, "call", [self.value(other), *given]
        if helper in self.callers:
            name = "recursion"
        elif helper and name not in self.tasks:
            return self.inline(helper, given, named)
        return self.apply(name, *given, *(Term(f"{key}=", named[key]) for key in sorted(named)))

    def apply(self, label: str, *given: Term) -> Term:
        return self.effects.apply(self.path, label, *given)


def _variable(first: Term) -> Term:
    """A flag that starts as True is the opposite of one that starts as False."""
    return negated(Variable(FALSE)) if first.label == "True" else Variable(first)
