"""Finds the marks that moved since the last publication, and the cause of each move."""

from grader.classroom.gradebook.uploads import some
from grader.classroom.store.database import Store
from grader.classroom.store.records import Basis, Published
from grader.model.moves import Move

_GONE, _NEW = "no longer in the download", "new in the download"


def find_moves(before: dict[str, Published], after: dict[str, Published], store: Store) -> list[Move]:
    moves = []
    for student, new in after.items():
        old, grade = before.get(student), new.grade
        if old is None:
            if before and grade.handed_in:
                moves.append(Move(student, None, grade.score, {}, _NEW, grade.name))
            continue
        was, now = ({id: (t.score, t.max_score) for id, t in p.grade.tasks.items()} for p in (old, new))
        scores = {id: (was.get(id, [None])[0], now.get(id, [None])[0]) for id in was | now}
        tasks = {id: (first, second) for id, (first, second) in scores.items() if first != second}
        # While answers are still being marked, there is no mark that a student could have seen move.
        first_marks = (
            old.grade.waiting and grade.waiting and all(first is None for first, _ in tasks.values())
        )
        if (was != now or old.grade.score != grade.score) and not (tasks and first_marks):
            moves.append(
                Move(student, old.grade.score, grade.score, tasks, _why(old, new, store), grade.name)
            )
    gone = [old.grade for student, old in before.items() if student not in after and old.grade.handed_in]
    return moves + [Move(grade.student, grade.score, None, {}, _GONE, grade.name) for grade in gone]


def _why(old: Published, new: Published, store: Store) -> str:
    """Name only what changed for a topic whose marks moved, and only the parts of the policy that bit."""
    was, now = old.grade, new.grade
    if was.handed_in != now.handed_in:
        return _NEW if now.handed_in else _GONE
    topics = [{task.partition(".")[0] for task in published.marks} for published in (old, new)]
    moved = {task.partition(".")[0] for task, mark in old.marks.items() ^ new.marks.items()}
    changed = ["topics"] * (topics[0] != topics[1])
    changed += ["reference"] * bool(moved & topics[0] & topics[1] and not now.handed_in)
    for topic in sorted(moved & topics[0] & topics[1]):
        earlier, later = old.evaluations.get(topic), new.evaluations.get(topic)
        if earlier and later and earlier.submission != later.submission:
            changed.append("submission")
        if earlier and later and earlier.basis != later.basis:
            first, second = ((store.get(Basis, e.basis) or Basis({})).parts for e in (earlier, later))
            # Other code reads other data, and another fairmark lists other parts: neither has changed.
            rewritten = earlier.submission != later.submission or first.get("fairmark") != second.get(
                "fairmark"
            )
            names = first.keys() & second.keys() if rewritten else first.keys() | second.keys()
            changed += sorted(name for name in names if first.get(name) != second.get(name))
    edited = [part for part, value in old.inputs.items() if new.inputs[part] != value]
    changed += [f"policy: {part}" for part in edited if part != "people"]
    if not old.inputs and (was.manual_adjustment != now.manual_adjustment or not moved):
        changed.append("fairmark or the policy")  # format 1 cannot tell its own rounding from a new policy

    causes = _in_words(changed)
    causes += ["marked by a person"] * ("people" in edited)
    causes += ["excused" if now.excused else "no longer excused"] * (was.excused != now.excused)
    causes += [f"now out of {now.max_score:g}"] * (was.max_score != now.max_score)
    causes += ["the last run could not grade it"] * bool(was.faults and not now.faults)
    causes += ["this run could not grade it"] * bool(now.faults)
    return "; ".join(causes) or "graded again, and the code gave other answers"


def _in_words(changed: list[str]) -> list[str]:
    """Turn "checks" and "data: a.csv" into "checks changed" and "data changed (a.csv)"."""
    kinds: dict[str, list[str]] = {}
    for kind, _, name in (part.partition(": ") for part in dict.fromkeys(changed)):
        kinds.setdefault(kind, []).extend(filter(None, [name]))
    return [f"{kind} changed" + f" ({some(names)})" * bool(names) for kind, names in kinds.items()]
