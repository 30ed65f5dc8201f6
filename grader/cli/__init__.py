"""The `grade` command. A command's module imports its machinery only when it runs, to keep start-up short."""

import sys
from importlib import import_module
from keyword import iskeyword

import click

from grader import __version__
from grader.model.errors import FairmarkError

# Command -> the module that defines a click command of that name.
COMMANDS = {
    "check": "student",
    "start": "workspace",
    "update": "workspace",
    "hint": "student",
    "watch": "student",
    "hand-in": "hand_in",
    "batch": "instructor",
    "mark": "mark",
    "similar": "similar",
    "demo": "demo",
    "new": "author",
    "add": "author",
    "import": "importer",
    "build": "author",
    "audit": "author",
    "release": "author",
    "pipeline": "platforms",
    "gradescope": "platforms",
    "classroom50": "platforms",
    "container": "platforms",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        module = import_module(f"grader.cli.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_") + "_" * iskeyword(cmd_name))
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = args and args[0] in (*COMMANDS, "--help", "-h", "--version")
        return super().parse_args(ctx, args if named else ["check", *args])


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="fairmark")
def grade() -> None:
    """Check your exercises, grade a class, or write a course.

    Without a command, `grade [TOPIC | TOPIC.TASK | FILE]...` is `grade check`.

    \b
    Example:
      grade start my-course
      cd my-course
      grade decision_trees
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A student's name must not crash a report on a terminal that lacks its letters.
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        grade(prog_name="grade")
    except FairmarkError as error:
        click.echo(str(error), err=True)
        sys.exit(error.exit_status)
    except OSError as error:
        click.echo(f"{error.filename or 'A file'} cannot be used: {error.strerror or error}.", err=True)
        sys.exit(2)
