"""Describes a topic from its source and its declarations: for students, and for markers."""

import ast
import inspect
import keyword
import re
import sys
from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from typing import Any

import msgspec

from grader.course.names import binds, lines_of, needed_by, parameters, writes
from grader.course.outline import Outline, TaskOutline
from grader.course.source import plain_python
from grader.execution.runner.executor import parameters_of
from grader.execution.runner.loops import code_digest, loop_in
from grader.model.declaration import Declaration
from grader.model.errors import CourseError, unknown
from grader.model.kinds import kind
from grader.model.topic import MarkingGuide, MistakeSpec, TaskSpec, TopicSpec

_MOST_VARIANTS = 100
_FIXTURES = ("rng", "request", "tmp_path")  # a check could not take a task of such a name


def task_spec(outline: Outline, task: TaskOutline, declaration: Declaration) -> TaskSpec:
    """Raise CourseError, without a place, for a wrong option."""
    name, reference = task.name, declaration.reference
    if not name.isidentifier() or keyword.iskeyword(name) or name in _FIXTURES:
        raise CourseError(f'{name!r} cannot name a task; give it a name such as name="first_answer".')
    docstring = inspect.cleandoc(reference.__doc__ or "") if reference else ""
    if reference and not docstring and not outline.source.is_notebook:
        raise CourseError(f"`{name}` needs a docstring: it is all that the student is told.")
    fields = {
        "name": name,
        "summary": " ".join((docstring.partition("\n\n")[0] or _summary(prompt(outline, task))).split()),
        "kind": declaration.kind,
        "parameters": parameters_of(reference) if reference else [],
        **declaration.options,
    }
    try:
        spec = msgspec.convert(fields, TaskSpec)
        msgspec.convert(declaration.guide, MarkingGuide)
    except msgspec.ValidationError as error:
        raise CourseError(f"an option of `{name}` is wrong: {str(error).replace('$.', '')}.") from None
    if not (0 <= spec.points < float("inf") and spec.seconds > 0 and 0 <= spec.visible_share <= 1):
        raise CourseError("points must be 0 or more, seconds above 0, and visible_share from 0 to 1.")
    if not kind(spec).is_called and spec.parameters:
        raise CourseError(f"`{name}` is a value, so its function takes no parameters.")
    if spec.computed and not outline.roles.other_data:
        raise CourseError('a computed task needs other data; add a line such as other_data("people.csv").')
    spec.given = _given(outline, task, spec)
    provided = (node for node in outline.roles.work if not spec.loops and not outline.roles.is_answer(node))
    spec.given_loops = [code_digest(node) for node in provided if outline.provides and loop_in(node)]
    elsewhere = (node for node in outline.roles.work if node.lineno not in _span(task))
    spec.reused = bool(spec.variables) and any(binds(node) & set(spec.variables) for node in elsewhere)
    if spec.question:
        spec.reused, spec.reads = not task.answer, _read_by_checks(outline, name)
    if outline.source.is_notebook and (spec.question or kind(spec).by_person):
        prose = [outline.handout.of(part) for part in _prose_above(outline, task)]
        spec.asked = [_telling_line(text, outline) for text in [*filter(None, prose)][-2:]]
    return spec


def _telling_line(prose: str, outline: Outline) -> str:
    """Return the last line that tells this cell from the others, as `</div>` or "Explain." does not."""
    lines = [line.strip() for line in prose.split("\n")[::-1]]
    worded = (line for line in lines if len(re.findall(r"\w\w+", re.sub(r"<[^<>]*>", "", line))) > 1)
    return next((own for own in worded if sum(own in c.text for c in outline.source.cells) == 1), lines[0])


def _read_by_checks(outline: Outline, name: str) -> list[str]:
    """Return the notebook's names that a question's checks mention. Those in a file may mention any."""
    own = [node for node in outline.roles.checks if name in parameters(node)]
    bound = {each for node in outline.roles.work for each in binds(node)}
    words = {word for node in own for word in re.findall(r"\w+", ast.unparse(node))}
    return sorted(bound & words if own else bound)


def topic_spec(
    outline: Outline, name: str, specs: dict[str, TaskSpec], declared: dict[str, Declaration]
) -> TopicSpec:
    source = outline.source
    if not specs:
        advice = 'declare one with @task or value("name"), or begin the name of a file of helpers with _'
        raise source.error(1, f"there is no task here; {advice}.")
    title = source.title or name.replace("_", " ").capitalize()
    topic = TopicSpec(name, title, list(specs.values()), _libraries(outline.roles.work))
    topic.variants = _variants(outline)
    _check_prerequisites(outline, specs)
    definitions = {getattr(node, "name", ""): node for node in source.tree.body}
    for task in topic.tasks:
        task.mistakes = [MistakeSpec(m.id, m.message, len(m.forms)) for m in declared[task.name].mistakes]
        if len({mistake.id for mistake in task.mistakes}) < len(task.mistakes):
            message = f"two mistakes of `{task.name}` share an id; rename one, or make it a variant."
            raise source.error(outline.tasks[task.name].line, message)
        own = [] if kind(task).has_place(task) else _with_helpers(task.name, definitions)
        task.libraries = _libraries(own) + ["matplotlib.pyplot"] * task.plot
        for other in _built_on(outline, topic, task):
            if other not in task.uses and task.name not in topic.prerequisites(other):
                task.uses.append(other)
    return topic


def marking_guide(outline: Outline, task: TaskOutline, declaration: Declaration) -> MarkingGuide:
    guide = msgspec.convert(declaration.guide, MarkingGuide)
    code = "\n".join(ast.unparse(node) for node in outline.roles.work if node.lineno in task.answer)
    guide.prompt = prompt(outline, task)
    guide.model_answer = guide.model_answer or task.model_answer or code and f"```python\n{code}\n```"
    return guide


def prompt(outline: Outline, task: TaskOutline) -> str:
    """Return the prose between the answer before and this one."""
    source = outline.source
    if not source.is_notebook:
        first = next((node for node in outline.roles.body if node.lineno in task.answer), task.node)
        comments = outline.handout.question(task.node) or outline.handout.question(first)
        return re.sub(r"(?m)^# ?", "", comments)
    return "\n\n".join(filter(None, map(outline.handout.of, _prose_above(outline, task))))


def _prose_above(outline: Outline, task: TaskOutline) -> list[range]:
    source, end = outline.source, task.answer.start or task.line
    prose = [part for part in outline.parts if part.start < end and source.cell_at(part.start).kind != "code"]
    earlier = [other.answer.start or other.line for other in outline.tasks.values()]
    # Tasks that are answered one after another share the prose above them.
    start = max((line for line in earlier if prose and line <= prose[-1].start), default=0)
    return [part for part in prose if part.start > start]


def _variants(outline: Outline) -> int:
    counts: set[Any] = set()
    for node in outline.roles.other_data:
        for option in (part for part in ast.walk(node) if getattr(part, "arg", "") == "variants"):
            counts.add(count := getattr(getattr(option, "value", None), "value", None))
            if type(count) is not int or not 2 <= count <= _MOST_VARIANTS or len(counts) > 1:
                message = (
                    f"give the topic one number of variants from 2 to {_MOST_VARIANTS}, as in variants=12."
                )
                raise outline.source.error(node.lineno, message)
    return int(max(counts, default=0))


def _summary(prose: str) -> str:
    """Return the first sentence under the last heading or label, such as **Task.**, or else that heading."""
    headed = re.sub(r"(?m)^\*\*((?:Task|Question|Exercise)\b[^*\n]{0,16})\*\*", r"# \1\n", prose)
    *above, below = re.split(r"(?m)^#+ +(.*)$", headed)
    text = re.sub(r"\*\*", "", below.strip() or "".join(above[-1:])).partition("\n\n")[0]
    first = re.match(r"(?s).{20,}?[.?!](?=\s|$)", text)
    return (first[0] if first else text)[:200]


def _span(task: TaskOutline) -> range:
    return range(task.answer.start or task.line, lines_of(task.node).stop)


def _given(outline: Outline, task: TaskOutline, spec: TaskSpec) -> str:
    """Return what is handed out from a task's answer down to its declaration."""
    if kind(spec).is_called:
        return task.given
    lines = _span(task) if task.answer else range(0)
    if spec.question:  # its answer may take any number of cells
        above = [t for t in outline.tasks.values() if t.declared_by == "question" and t.line < task.line]
        last = max((node.lineno for node in outline.roles.work if node.lineno < task.line), default=0)
        lines = range(max((t.line for t in above if t.line < last), default=0), task.line)
    parts = [part for part in outline.parts if part.start in lines]
    is_prose = kind(spec).is_prose(spec)
    own = [part for part in parts if (outline.source.cell_at(part.start).kind == "code") != is_prose]
    texts = [text for text in map(outline.handout.of, own) if text or not spec.question]
    return "\n".join([prompt(outline, task), *texts] if is_prose else map(plain_python, texts)).strip("\n")


def _built_on(outline: Outline, topic: TopicSpec, task: TaskSpec) -> list[str]:
    """Return the tasks whose answers the reference's own answer needs."""
    others = [other for other in topic.tasks if other is not task and kind(other).can_stand_in(other)]
    if kind(task).is_called and not outline.provides:  # in a plain module, a function lists those in `uses`
        others = [other for other in others if not kind(other).is_called]
    if not others or not kind(task).builds_on_others:
        return []
    work, here = outline.roles.work, outline.tasks[task.name]
    own = [node for node in work if node.lineno in _span(here)] if kind(task).has_place(task) else [here.node]
    needed = needed_by(own, work)

    def is_needed(other: TaskSpec) -> bool:
        there = outline.tasks[other.name]
        if not kind(other).has_place(other):
            return there.node in needed
        if other.file:
            return there.line < here.line and any(other.file in ast.unparse(node) for node in needed)
        made = (node for node in needed if node.lineno in _span(there))
        return there.line < here.line and any(writes(node) & set(other.variables) for node in made)

    return [other.name for other in others if is_needed(other)]


def _check_prerequisites(outline: Outline, specs: dict[str, TaskSpec]) -> None:
    def error(task: str, message: str) -> CourseError:
        return outline.source.error(outline.tasks[task].line, message)

    for task in specs.values():
        for used in task.uses:
            if used not in specs:
                raise error(task.name, unknown("task", used, specs))
            if not kind(specs[used]).can_stand_in(specs[used]):
                raise error(task.name, f"no code can build on `{used}`; remove it from `uses`.")
    try:
        TopologicalSorter({task.name: task.uses for task in specs.values()}).prepare()
    except CycleError as found:
        circle = found.args[1]
        raise error(circle[0], f"`uses` forms a circle: {' -> '.join(circle)}.") from None


def _with_helpers(name: str, definitions: dict[str, ast.stmt]) -> list[ast.AST]:
    """Return the nodes of a definition, and of the private helpers that it names."""
    nodes = list(ast.walk(definitions[name]))
    named = {node.id for node in nodes if isinstance(node, ast.Name) and node.id.startswith("_")}
    return nodes + [node for helper in named & definitions.keys() for node in ast.walk(definitions[helper])]


def _libraries(nodes: Iterable[ast.AST]) -> list[str]:
    """Return the third-party modules that these statements import."""
    names = []
    for node in nodes:
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names.append(node.module or "")
    own = {*sys.stdlib_module_names, "grader", "solutions"}
    return sorted({name for name in names if name.partition(".")[0] not in own and not name.startswith("_")})
