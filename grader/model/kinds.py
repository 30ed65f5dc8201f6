"""The kinds of task. Each knows what is handed out for it, what its answer is, and who marks it."""

import re
from string import ascii_uppercase

from grader.model.topic import Kind, TaskSpec

# These lines show where an answer is, even in a notebook that has lost its cell ids.
HEADING = re.compile(r"(?im)^[ \t#*_]*+Answer to `?(\w{1,100}?)`?[ \t:*_]*+$")
ANSWER_END = "# End of answer"  # in a module, which has no cells
WRITE_HERE = "Write your answer here."
COMPUTED_RULE = (
    "Compute this from the data. Marking also uses other data, so a typed-in answer earns nothing."
)
LOOPS_RULE = "Use no `for`, `while` or comprehension, here or in a helper: an answer with one earns nothing."


class TaskKind:
    is_called = False  # checks call the answer; any other answer is read
    takes_checks = True  # an author may write checks for it
    by_person = False  # a person marks it
    builds_on_others = True  # so the reference may stand in for the wrong answers that it uses
    has_second_chance = True  # if it is wrong at its own place, it is read again at the end of the file

    def has_place(self, task: TaskSpec) -> bool:
        """Tell whether the answer is read where it stands in the file. Any other is found by its name."""
        return True

    def can_stand_in(self, task: TaskSpec) -> bool:
        """Tell whether other answers can build on this one."""
        return self.builds_on_others and not (task.plot or task.printed)

    def variables(self, task: TaskSpec) -> list[str]:
        """Return the names that hold the answer."""
        return task.variables or ([] if task.plot or task.printed else [task.name])

    def is_prose(self, task: TaskSpec) -> bool:
        """Tell whether the answer is text, which is read without running any code."""
        return False

    def stub(self, task: TaskSpec) -> str:
        """Return the code that is handed out, if the author's own cell does not supply it."""
        return task.given or "\n".join(f"{name} = ..." for name in self.variables(task)) or "..."

    def heading(self, task: TaskSpec) -> str:
        """Return the comment above the stub, or "" where the answer is found by its name alone."""
        return f"# Answer to {task.name}"

    def check_line(self, task: TaskSpec) -> str:
        return f'check("{task.name}")'


class FunctionKind(TaskKind):
    is_called = True

    def has_place(self, task: TaskSpec) -> bool:
        return False

    def can_stand_in(self, task: TaskSpec) -> bool:
        return True

    def variables(self, task: TaskSpec) -> list[str]:
        return [task.name]

    def heading(self, task: TaskSpec) -> str:
        return ""

    def check_line(self, task: TaskSpec) -> str:
        return f"check({task.name})"


class ClassKind(FunctionKind):
    pass


class ValueKind(TaskKind):
    """One or more variables, a plot, or printed text."""

    def has_place(self, task: TaskSpec) -> bool:
        return bool(task.variables or task.plot or task.printed)  # or it was declared on a function


class QuestionKind(TaskKind):
    """A place in the file. Its checks read the names that they need, as those stand there."""

    builds_on_others = False
    has_second_chance = False

    def variables(self, task: TaskSpec) -> list[str]:
        return []

    def stub(self, task: TaskSpec) -> str:
        return ""


class FileKind(TaskKind):
    def variables(self, task: TaskSpec) -> list[str]:
        return []

    def stub(self, task: TaskSpec) -> str:
        return task.given or f"# Write the file {task.file} here, or hand it in with your work.\n..."


class ChoiceKind(TaskKind):
    takes_checks = False
    builds_on_others = False
    has_second_chance = False  # or a student could give two answers

    def letters(self, task: TaskSpec) -> dict[str, str]:
        """Return each option under its letter."""
        return dict(zip(ascii_uppercase, task.options, strict=False))

    def stub(self, task: TaskSpec) -> str:
        options = [f"#   {letter}. {' '.join(text.split())}" for letter, text in self.letters(task).items()]
        return "\n".join([f"# {self.instruction(task)}", *options, f"{task.name} = ..."])

    def instruction(self, task: TaskSpec) -> str:
        if task.multiple:
            return 'Give the letters of all the right options in a list, in the form ["X", "Y"].'
        return 'Give the letter of the right option in quotes, in the form "X".'


class WrittenKind(TaskKind):
    """Prose, code or a plot that a person judges."""

    by_person = True
    takes_checks = False
    builds_on_others = False
    has_second_chance = False

    def variables(self, task: TaskSpec) -> list[str]:
        return []

    def is_prose(self, task: TaskSpec) -> bool:
        return not (task.plot or task.code)

    def stub(self, task: TaskSpec) -> str:
        return f'{task.name} = """\n{WRITE_HERE}\n"""' if self.is_prose(task) else super().stub(task)

    def markdown_stub(self, task: TaskSpec) -> str:
        """Return the Markdown cell that a notebook has for prose, in place of the heading and the stub."""
        return f"**Answer to `{task.name}`:**\n\n*{WRITE_HERE}*"


FUNCTION, CLASS, VALUE = FunctionKind(), ClassKind(), ValueKind()
CHOICE, WRITTEN, FILE, QUESTION = ChoiceKind(), WrittenKind(), FileKind(), QuestionKind()
_KINDS: dict[Kind, TaskKind] = {
    "function": FUNCTION,
    "class": CLASS,
    "value": VALUE,
    "choice": CHOICE,
    "written": WRITTEN,
    "file": FILE,
}


def kind(task: TaskSpec) -> TaskKind:
    return QUESTION if task.question else _KINDS[task.kind]
