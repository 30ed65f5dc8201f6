"""Commands that set up grading somewhere else."""

from pathlib import Path

import click

_FOLDER = click.Path(file_okay=False, path_type=Path)

_course_option = click.option(
    "--course", "folder", type=_FOLDER, default=".", metavar="DIR", help="The course. [default: this folder]"
)
_force_option = click.option("--force", is_flag=True, help="Replace a file that differs.")
_topics_option = click.option(
    "--topics",
    default="",
    metavar="A,B",
    callback=lambda _context, _option, value: value.replace(",", " ").split(),
    help="The assigned topics. [default: all]",
)


@click.command(short_help="Write a CI pipeline for GitHub or GitLab.")
@click.argument("service", type=click.Choice(["github", "gitlab"], case_sensitive=False))
@click.argument("folder", type=_FOLDER, default=".", metavar="[DIR]")
@_topics_option
@click.option(
    "--pass-mark",
    type=click.FloatRange(0, 100),
    metavar="PERCENT",
    help="The score at which a student's pipeline turns green. [default: every check passes]",
)
@_force_option
def pipeline(service: str, folder: Path, topics: list[str], pass_mark: float | None, force: bool) -> None:
    """Write a CI pipeline for GitHub Actions or GitLab CI.

    In a workspace, the pipeline runs the visible checks on every push, as advice. In a course, it
    grades the students' repositories for marks, and the course's repository must be private.

    \b
    Example:
      grade release ../homework --topics metrics
      grade pipeline github ../homework --pass-mark 80
      grade pipeline github --topics metrics
    """
    from grader.course.layout import Course
    from grader.platforms.clone import TOKEN_VARIABLE
    from grader.platforms.pipelines import REPOSITORIES, write_pipeline

    course = Course.find(folder)
    _list(write_pipeline(course, service, topics, pass_mark, force=force))
    if course.has_solutions:
        click.echo(
            f"This is the instructor's pipeline. List the students in {REPOSITORIES}, commit to a private\n"
            f"repository, and store a token that can read their repositories as {TOKEN_VARIABLE}.\n"
            "For the students' pipeline, run this command on a workspace from `grade release`."
        )
    else:
        click.echo(
            "This is the students' pipeline. Commit these files, and every push runs the visible checks."
        )


@click.command(short_help="Write the autograder zip for Gradescope.")
@click.argument(
    "out", type=click.Path(dir_okay=False, path_type=Path), default="autograder.zip", metavar="[ZIP]"
)
@_course_option
@_topics_option
@click.option(
    "--minutes",
    type=click.FloatRange(0, 40, min_open=True),
    default=10,
    show_default=True,
    help="The assignment's autograder timeout.",
)
@click.option(
    "--memory",
    type=click.IntRange(768),
    default=768,
    show_default=True,
    metavar="MB",
    help="The assignment's container memory.",
)
def gradescope(out: Path, folder: Path, topics: list[str], minutes: float, memory: int) -> None:
    """Write the autograder zip for a Gradescope programming assignment (default: autograder.zip).

    Students see the visible checks at once, and the hidden ones when you publish the grades.

    \b
    Example:
      grade gradescope homework.zip --topics metrics,decision_trees
    """
    from grader.course.layout import Course
    from grader.model.kinds import kind
    from grader.platforms.gradescope.package import write_autograder
    from grader.platforms.gradescope.settings import GradescopeOptions

    course = Course.find(folder, with_solutions=True)
    topics = course.select(topics) or course.topics
    write_autograder(course, GradescopeOptions(topics, minutes, memory), out)
    tasks = {f"{topic}.{task.name}": task for topic in topics for task in course.key(topic).topic.tasks}
    points = sum(task.required_points for task in tasks.values() if not kind(task).by_person)
    _list([out])
    click.echo(
        f"Upload it as the autograder of an assignment worth {points:g} points. It holds the solutions."
    )
    if by_person := [f"{id} ({task.points:g} points)" for id, task in tasks.items() if kind(task).by_person]:
        click.echo(f"Turn on manual grading there, and add a question for each of: {', '.join(by_person)}.")


@click.command(short_help="Write the autograder bundle for Classroom 50.")
@click.argument("out", type=_FOLDER, metavar="DIR")
@_course_option
@_topics_option
@_force_option
def classroom50(out: Path, folder: Path, topics: list[str], force: bool) -> None:
    """Write the autograder bundle for a Classroom 50 assignment into DIR.

    The service publishes the bundle, so it gets the visible checks only.

    \b
    Example:
      grade classroom50 ../classroom50/ml/autograders/homework --topics metrics
    """
    from grader.course.layout import Course
    from grader.platforms.classroom50.package import write_bundle

    course = Course.find(folder)
    _list(write_bundle(course, course.select(topics) or course.topics, out, force=force))
    click.echo("Commit these files to your classroom50 repository. Its scores count hundredths of a point.")


@click.command(short_help="Write the files of the Docker image, to build it by hand.")
@_course_option
def container(folder: Path) -> None:
    """Write the folder from which Docker builds an image of this fairmark.

    On macOS and Windows, `grade batch` builds and runs this image by itself. Use this command to change it.

    \b
    Example:
      grade container
      docker build -t fairmark .fairmark/container
    """
    from grader.course.layout import Course
    from grader.platforms.container import write_container

    course = Course.find(folder)
    _list([write_container(course)])
    click.echo(
        f"In {course.root}, with the submissions inside it, run:\n"
        "  docker build -t fairmark .fairmark/container\n"
        '  docker run --rm --network none -v "${PWD}:/private/course" fairmark '
        "batch submissions --out results"
    )


def _list(paths: list[Path]) -> None:
    for path in paths:
        click.echo(f"Wrote {path}")
