"""Composing a student's module from a reference, with wrong code in place of some tasks."""

from collections.abc import Iterable, Mapping

from grader.authoring.imports import import_block, providing
from grader.authoring.reference import Definition, Reference
from grader.authoring.renaming import renamed
from grader.authoring.stubs import as_module, join_blocks
from grader.authoring.worked_copy import answer_to_choice, worked_copy


def compose(
    reference: Reference,
    tasks: Iterable[str],
    mistakes: Mapping[str, Definition] | None = None,
    edited: Mapping[Definition, str] | None = None,
) -> str:
    """Return a module that defines `tasks` and only what they need.

    `mistakes` gives the wrong solution to hand in for a task. Other tasks then call that one, as a
    student's would, while the wrong solution itself calls right code only, as it does in the reference.
    `edited` gives new text for definitions.
    """
    if reference.runs_in_order:
        return as_module(worked_copy(reference, tasks, mistakes or {}, edited or {}))
    composer = _Composer(reference, mistakes or {}, edited or {})
    names = list(tasks)
    for name in names:
        if reference.outline.tasks[name].declared_by == "choice":
            composer.add_choice(name)
        else:
            composer.add(name, right=False)
    values = [
        f"{name} = {composer.name_of(name, right=False)}()" for name in names if name in reference.values
    ]
    imports = import_block(providing(reference.imports, composer.needed))
    return join_blocks([block for block in (imports, *composer.blocks, *values) if block]) + "\n"


class _Composer:
    def __init__(
        self, reference: Reference, mistakes: Mapping[str, Definition], edited: Mapping[Definition, str]
    ) -> None:
        self.reference, self.mistakes, self.edited = reference, mistakes, edited
        self.blocks: list[str] = []
        self.needed: set[str] = set()
        self._added: set[tuple[Definition, bool]] = set()

    def name_of(self, name: str, right: bool) -> str:
        if right and self._reaches_a_mistake(name):
            return f"_base_{name.lstrip('_')}"
        return f"_compute_{name}" if name in self.reference.values else name

    def add(self, name: str, right: bool) -> None:
        """Add the definition of `name` after those it needs; if `right`, a copy that no mistake touches."""
        self.needed.add(name)
        right = right and self._reaches_a_mistake(name)
        for definition in self.reference.definitions.get(name, []):
            if (definition, right) in self._added:
                continue
            self._added.add((definition, right))
            wrong = None if right else self.mistakes.get(name)
            source = wrong or definition
            needs = [needed for needed in source.needs if needed not in source.names]
            for needed in needs:
                self.add(needed, right=right or bool(wrong))
            renames = {needed: self.name_of(needed, right or bool(wrong)) for needed in needs}
            renames |= {own: self.name_of(name if wrong else own, right) for own in source.names}
            if source in self.edited:
                source = Definition(source.names, self.edited[source], source.line)
            self.blocks.append(renamed(source, renames))

    def add_choice(self, name: str) -> None:
        answer = answer_to_choice(self.reference, name, self.mistakes.get(name))
        self.needed.update(answer.needs)
        self.blocks.append(answer.text)

    def _reaches_a_mistake(self, name: str) -> bool:
        reached = self.reference.closure([name]) if self.mistakes else []
        return any(own in self.mistakes for definition in reached for own in definition.names)
