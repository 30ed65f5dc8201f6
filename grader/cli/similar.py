"""`grade similar`: pairs of students whose work is unusually alike."""

from pathlib import Path

import click

_LISTED = 15
_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("out", type=_PATH)
@click.option(
    "--earlier",
    type=_PATH,
    multiple=True,
    metavar="DIR",
    help="Also compare with this output folder, such as last year's. Can be repeated.",
)
def similar(out: Path, earlier: tuple[Path, ...]) -> None:
    """Look for copied work in a graded class.

    OUT is the output folder of `grade batch`. This writes similarity.html and similarity.csv there. It runs
    no student code and changes no mark.

    \b
    Example:
      grade similar results
      grade similar results --earlier ../last-year/results
    """
    from grader.classroom.similarity.api import find_similar
    from grader.reports.text import printable, without_commands
    from grader.reports.wording import count, listed

    found = find_similar(out, earlier=earlier)
    strong = [pair for pair in found.pairs if pair.is_strong]
    lines = [f"Compared {count(found.compared, 'submission')}."]
    lines += ["", f"Pairs that stand out ({len(strong)}):"] if strong else ["No pair stands out."]
    for pair in strong[:_LISTED]:
        lines.append(f"  {pair.score:5.1f}  {pair.student_a} and {pair.student_b}: {listed(pair.tasks, 3)}")
    if strong[_LISTED:]:
        lines.append(f"  and {len(strong) - _LISTED} more")
    if weak := len(found.pairs) - len(strong):
        lines += ["", f"The page also lists {count(weak, 'weak pair')}. Honest classes have some too."]
    lines += [line for warning in found.warnings for line in ("", f"Note: {warning}")]
    lines += ["", f"Evidence  {out / found.report.name}", f"Table     {out / found.table.name}"]
    for line in lines:
        click.echo(without_commands(printable(line).replace("\n", "\\n")))
