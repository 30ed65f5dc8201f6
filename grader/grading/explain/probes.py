"""Probes: small public inputs with the reference's answers, on which a wrong answer can be studied.

They depend on the course alone, never on a student. Hidden cases only ever rule a probe out.
"""

import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from dataclasses import replace as changed
from functools import cached_property
from random import Random
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from grader.checking import show
from grader.checking.case_run import Answer, CallRun, CaseFailed, CaseRun
from grader.checking.cases import Case
from grader.checking.oracle import recordable
from grader.checking.suite import Suite
from grader.checking.values import is_missing
from grader.execution import wire
from grader.execution.protocol import Reply, Request
from grader.feedback.inputs import Arguments, cells_of, size_of
from grader.feedback.traits import Trait, allowed_by, traits
from grader.feedback.variations import realigned, shrunk, tweaked
from grader.model.topic import TaskSpec

RightReplies = Callable[[Request, int], Iterator[Reply]]  # the reference's first

_PATH = re.compile(r"^\S*[/\\]\S*\.[a-z]\w*$|^(~|\.*|[A-Z]:)[/\\]")
_ATTEMPTS = 400
_MOST_PROBES = 48
_LEAST_PROBES = 3
_CALLS = 2**18  # of Python functions, by the reference on all the probes
_MOST_LINES, _FEW_LINES = 100_000, 2000  # of the reference, on one probe
_MOST_CELLS = 50
_MOST_BYTES = 400_000  # of an input that is looked into


@dataclass(eq=False)
class Input:
    """The arguments of one call of a task."""

    task: TaskSpec
    request: Request

    @cached_property
    def _decoded(self) -> tuple[list[Any], dict[str, Any]]:
        args, kwargs = wire.decode(self.request.arguments or b"")
        return args, kwargs

    @cached_property
    def arguments(self) -> Arguments:
        args, kwargs = self._decoded
        names = [*self.task.parameters, *(f"argument {n + 1}" for n in range(len(args)))]
        return dict(zip(names, args, strict=False)) | kwargs

    @cached_property
    def traits(self) -> dict[Trait, None]:
        return dict.fromkeys(traits(self.arguments))

    @cached_property
    def size(self) -> int:
        return size_of(self.arguments)

    @cached_property
    def text(self) -> str:
        return show.call_text(self.task.name, *self._decoded)

    @property
    def is_whole(self) -> bool:
        return "..." not in self.text and "<DataFrame" not in self.text

    def holding(self, arguments: Arguments) -> "Input":
        count, values = len(self._decoded[0]), list(arguments.items())
        encoded = wire.encode((tuple(value for _, value in values[:count]), dict(values[count:])))
        return Input(self.task, replace(self.request, arguments=encoded))


@dataclass(eq=False)
class Probe:
    input: Input
    expected: Answer | None  # None where the checks compare no answers; only a crash then fails
    seed: int = 0


class Probes:
    """Those of one task, each kind made when it is first needed."""

    def __init__(self, suite: Suite, task: TaskSpec, right: RightReplies | None, recorded: bytes) -> None:
        self.suite, self.task, self._right, self._recorded = suite, task, right, recorded
        self._inputs: dict[bytes | None, Input | None] = {}

    def input(self, request: Request) -> Input | None:
        """Return the input of a check's request, unless it is no plain call of this task."""
        is_plain = not (request.target or request.member or request.objects or request.files is not None)
        if request.task != self.task.name or not is_plain or len(request.arguments or b"") > _MOST_BYTES:
            return None
        if request.arguments not in self._inputs:
            self._inputs[request.arguments] = None
            with suppress(Exception):  # it holds a live object, or a value that has no traits
                if (found := Input(self.task, replace(request, slot=0))).traits:
                    self._inputs[request.arguments] = found
        return self._inputs[request.arguments]

    @cached_property
    def varied(self) -> list[Probe]:
        """Variations of the visible inputs, the smallest first."""
        if not self._right:
            packed = zlib.decompress(self._recorded) if self._recorded else b"\x90"
            pairs = msgspec.msgpack.decode(packed, type=list[tuple[Request, Reply | None]])
            return [
                Probe(Input(self.task, request), Answer(reply) if reply else None) for request, reply in pairs
            ]
        return self._made(self._known(hidden=False), self._known(hidden=False) + self._known(hidden=True))

    @cached_property
    def drawn(self) -> list[Probe]:
        """Variations of what the hidden checks' generators draw under a public seed."""
        hidden = self._known(hidden=True)
        public = {repr(cell) for each in self._known(hidden=False) for cell in _cells(each)}
        secret = {repr(cell) for each in hidden for cell in _cells(each) if not _is_plain(cell)} - public
        draws = [draw for case in self._cases(hidden=True) if (draw := self._draw(case, secret))]
        taken = {probe.input.text for probe in self.varied}
        made = self._made(draws, self._known(hidden=False) + hidden + draws)
        return [probe for probe in made if probe.input.text not in taken]

    def packed(self) -> bytes:
        """Return probes for the key. Nothing about the hidden cases goes into them."""
        visible = self._known(hidden=False)
        probes = (
            self._made(visible, visible) if any(each.request.mode == "compare" for each in visible) else []
        )
        pairs = [(probe.input.request, probe.expected and probe.expected.reply) for probe in probes]
        return zlib.compress(msgspec.msgpack.encode(pairs), 9) if pairs else b""

    @cached_property
    def compares(self) -> bool:
        """Tell whether a probe can fail otherwise than by a crash."""
        known = self._known(hidden=False) + self._known(hidden=True)
        return any(each.request.mode == "compare" for each in known)

    def is_hidden(self, probe: Probe) -> bool:
        return probe.input.text in self._hidden_texts

    @cached_property
    def _hidden_texts(self) -> set[str]:
        hidden, visible = ({each.text for each in self._known(hidden=kind)} for kind in (True, False))
        return hidden - visible

    def _cases(self, *, hidden: bool) -> list[Case]:
        return [case for c in self.suite.checks_of(self.task.name) if c.hidden == hidden for case in c.cases]

    def _known(self, *, hidden: bool) -> list[Input]:
        calls = [call for case in self._cases(hidden=hidden) for call in self.suite.scripts[case].calls]
        asked = (c.request for c in calls if c.request.mode != "reference" and not c.answer.reply.fault)
        return list(dict.fromkeys(filter(None, map(self.input, asked))))

    def _draw(self, case: Case, secret: set[str]) -> Input | None:
        """Run a hidden check up to its first call. What it gives must owe nothing to a literal or a table."""
        if (
            "rng" not in case.item.fixturenames
            or self.suite.checks.course.solutions.joinpath("datasets").exists()
        ):
            return None
        asked: list[Request] = []

        def stop(requests: list[Request]) -> Answer:
            asked.append(requests[-1])
            raise CaseFailed

        for seed in range(2):
            public = changed(case, seed=zlib.crc32(f"{seed}/{case.id}".encode()), is_public=True)
            self.suite.checks.run(CaseRun(public, None, stop))
        draws = [each for each in map(self.input, asked + self.suite.scripts[case].requests[:1]) if each]
        if len(draws) != 3 or asked[0].mode == "reference" or len({id(draw) for draw in draws}) < 3:
            return None
        ours, *others = ({repr(cell) for cell in _cells(draw)} for draw in draws)
        # A short number can be drawn twice by chance; a literal is in every draw.
        fixed = ours.intersection(*others) | {text for text in ours if len(text) > 4 or text[0] in "'\""}
        return None if fixed & secret else draws[0]

    def _made(self, seeds: list[Input], precedents: list[Input]) -> list[Probe]:
        if not seeds or not self._right:
            return []
        compared = [seed for seed in seeds if seed.request.mode == "compare"]
        allowed = allowed_by(each.traits for each in precedents)
        scripts = [self.suite.scripts[case] for case in self._cases(hidden=False)]
        may_lack = any(_lacks_a_value(call.answer) for script in scripts for call in script.calls)
        probes: list[Probe] = []
        most, most_lines, longest = 0, _MOST_LINES, 0
        for tried, candidate in enumerate(_most_varied(_candidates(compared or seeds, allowed))):
            if tried >= 2 * (most or _MOST_PROBES // 2) or most and len(probes) == most:
                break
            replies = self._right(candidate.request, most_lines)
            reply = next(replies)
            if reply.fault == "timeout":  # it is endless outside its contract, and may well be so again
                most_lines = max(most_lines // 8, 4 * longest, _FEW_LINES)
            else:
                longest = max(longest, reply.lines)
            if reply.fault or not may_lack and _lacks_a_value(Answer(reply)):
                continue
            if not most:
                calls = cost(next(self._right(candidate.request, most_lines)))
                most = min(max(_CALLS // calls, _LEAST_PROBES), _MOST_PROBES)
            expected = Answer(recordable(candidate.request, reply)) if compared else None
            if not any(judged(candidate.request, other, expected).is_wrong for other in replies):
                probes.append(Probe(candidate, expected))
        return sorted(probes, key=lambda probe: (probe.input.size, len(probe.input.text)))


def cost(reply: Reply) -> int:
    """Count a repeated trial's calls, coarsely: a library's caches can move the exact count a little."""
    return 1 << (min(max(reply.calls, 0), 2**30).bit_length() & ~1)


def judged(request: Request, reply: Reply, expected: Answer | None) -> CallRun:
    answer = Answer(reply)
    if expected and reply.value != expected.reply.value:
        answer = answer.verified()
    differs = bool(expected and not answer.reply.fault and answer.differs_from(expected, request.tolerance))
    return CallRun(request, answer, expected, differs)


def _candidates(seeds: list[Input], allowed: set[str]) -> list[Input]:
    if any(isinstance(cell, str) and _PATH.search(cell) for seed in seeds for cell in _cells(seed)):
        return []  # the reference runs unconfined, and must not be given a made-up path
    luck, found = Random(0), dict[bytes | None, Input | None]()
    given = [seed.arguments for seed in seeds]
    for attempt in range(_ATTEMPTS // (3 if any(hasattr(v, "iloc") for v in given[0].values()) else 1)):
        seed = seeds[attempt % len(seeds)]
        # A change may make no sense for an argument, and then there is one candidate less.
        with suppress(Exception), np.errstate(all="ignore"):
            arguments = shrunk(seed.arguments, luck)
            for _ in range(luck.choice((0, 1, 1, 2, 2, 3))):
                arguments = tweaked(arguments, given, luck)
            new = seed.holding(realigned(arguments, seed.arguments))
            if new.request.arguments not in found and new.size <= _MOST_CELLS:
                is_fit = all(trait.text in allowed for trait in new.traits if trait.is_risky) and new.is_whole
                found[new.request.arguments] = new if is_fit else None
    return list({each.text: each for each in found.values() if each}.values())


def _most_varied(candidates: list[Input]) -> Iterator[Input]:
    """Yield each time the one that does most to show every trait, and its absence, a few times."""
    told = sorted({trait for each in candidates for trait in each.traits if trait.id})
    has = np.array([[trait in each.traits for trait in told] for each in candidates], float)
    sides = np.hstack([has, 1 - has]) if candidates else has
    seen = np.zeros(sides.shape[1:])
    left = np.array([1 / (1 + each.size / 100) for each in candidates])
    for _ in candidates[: 2 * _MOST_PROBES]:
        best = int(np.argmax((1e-9 + sides @ 0.5**seen).round(12) * left))
        seen, left[best] = seen + sides[best], -1
        yield candidates[best]


def _cells(given: Input) -> list[Any]:
    """Its values, with the names of its columns and keys."""
    labels = [list(value.keys()) for value in given.arguments.values() if hasattr(value, "keys")]
    return cells_of([*given.arguments.values(), *labels])


def _is_plain(cell: Any) -> bool:
    if isinstance(cell, int | float):
        return is_missing(cell) or abs(cell) <= 10 and not cell % 0.5
    return is_missing(cell) or isinstance(cell, str) and len(cell) <= 1


def _lacks_a_value(answer: Answer) -> bool:
    cells = cells_of(answer.value)
    return any(is_missing(cell) or isinstance(cell, float) and not np.isfinite(cell) for cell in cells)
