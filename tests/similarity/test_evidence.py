"""Which pairs stand out in a class."""

import random

import pytest
from similarity.programs import USUAL, findings, honest, program, renamed, strong

from grader.classroom.similarity.answers import Excerpt
from grader.model.results import Code, Place

SENTENCE = "The tree memorises every quirk of its training rows, so unseen patients fool it badly each time."


@pytest.mark.parametrize("size", [0, 1, 2, 3, 30])
def test_an_honest_class_is_quiet(size):
    assert strong(honest(size)) == []


@pytest.mark.parametrize("size", [2, 3, 30])
def test_a_disguised_copy_stands_out(size):
    students = honest(size)
    students["s1"] = {task: renamed(text) for task, text in students["s0"].items()}
    assert strong(students) == [("s0", "s1")]


def test_what_half_the_class_writes_means_nothing():
    students = honest()
    students |= {f"s{n}": {task: USUAL.format(name=task) for task in "abc"} for n in range(15)}
    assert findings(students).pairs == []


@pytest.mark.parametrize("size", [5, 30, 120])
def test_good_students_who_write_the_usual_line_in_every_task_are_no_pairs(size):
    rng, students = random.Random(size), {}
    lines = ["df.{0}.mean()", "np.mean(df['{0}'])", "sum(df.{0}) / len(df)", "df.describe().{0}['mean']"]
    for n in range(size):
        skill = min(rng.uniform(0.3, 1.2), 1)
        chosen = {task: lines[0] if rng.random() < skill else rng.choice(lines) for task in "abcdefghijklmno"}
        students[f"s{n}"] = {task: f"{task} = {line.format('x' + task)}" for task, line in chosen.items()}
    assert strong(students) == []


def test_two_copied_tasks_of_ten_show():
    students = honest(tasks="abcdefghij")
    students["s7"] |= {task: renamed(students["s3"][task]) for task in "bh"}
    (pair,) = [pair for pair in findings(students).pairs if pair.is_strong]
    assert (pair.first.id, pair.second.id, sorted(pair.tasks)) == ("s3", "s7", ["t.b", "t.h"])


def test_one_long_copied_task_shows():
    students = honest(lines=15)
    students["s7"]["b"] = renamed(students["s3"]["b"])
    assert strong(students) == [("s3", "s7")]


def test_students_with_one_source_are_a_cluster():
    students = honest(60)
    students |= {f"s{n}": students["s0"] for n in range(6)}
    (cluster,) = findings(students).clusters
    assert {author.id for pair in cluster for author in (pair.first, pair.second)} == {
        f"s{n}" for n in range(6)
    }


def test_a_third_of_the_class_with_one_file_is_a_cluster():
    students = honest()
    students |= {f"s{n}": students["s0"] for n in range(10)}
    assert [len(cluster) for cluster in findings(students).clusters] == [45]


def test_the_handouts_code_is_no_evidence():
    students, lesson = honest(), {task: program(task, "lesson") for task in "abc"}
    students |= {"s0": lesson, "s1": lesson}
    assert strong(students) == [("s0", "s1")]
    assert findings(students, "\n".join(lesson.values())).pairs == []


def test_one_habit_in_three_like_tasks_counts_about_once():
    students = {
        f"s{n}": {task: program("a", n % 10, 2).replace("def a", f"def {task}") for task in "abc"}
        for n in range(40)
    }
    assert strong(students) == []


def test_a_shared_sentence_shows_unless_it_is_the_questions():
    def essay(seed, middle=""):
        words = random.Random(seed).choices([f"w{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"], k=80)
        return Excerpt([Code(Place("t.ipynb"), " ".join([*words[:40], middle, *words[40:]]))], is_prose=True)

    students = {f"s{n}": {"why": essay(n, SENTENCE * (n < 2))} for n in range(30)}
    (pair,) = findings(students).pairs
    assert [passage.text for passage in pair.matches[0].passages[0] if passage.holders == 2] == [
        SENTENCE[:-1]
    ]
    assert "The same wording: 2 of 30 students." in pair.matches[0].reasons
    assert findings(students, f"# {SENTENCE}").pairs == []


def test_the_same_rare_wrong_results_add_up():
    students = {
        f"s{n}": {task: Excerpt([], behaviour="usual" * (n % 2)) for task in "abcdef"} for n in range(60)
    }
    students |= {id: {task: Excerpt([], behaviour="odd") for task in "abcdef"} for id in ("s0", "s2")}
    assert strong(students) == [("s0", "s2")]


def test_a_rewritten_copy_outweighs_classmates_who_share_a_method_and_its_spelling():
    def looped(name, limit):
        steps = f"    for x in xs:\n        if x > {limit}:\n            out.append(x * x)\n"
        return f"def {name}(xs):\n    out = []\n{steps}    return out\n"

    students = honest(120, lines=1)
    for n in range(3):  # each task has two others with the same answer as s0
        students[f"s{n + 2}"]["abc"[n]] = students[f"s{n + 5}"]["abc"[n]] = looped("abc"[n], 7)
    students["s0"] = {task: looped(task, 7) for task in "abc"}
    students["s1"] = {task: f"{task} = lambda v: [e**2 for e in v if not 7 >= e]" for task in "abc"}
    first = findings(students).pairs[0]
    assert (first.first.id, first.second.id, first.is_strong) == ("s0", "s1", True)
    assert "The two answers take the same steps." in first.matches[0].reasons
    assert all(line.holders for line in first.matches[0].passages[1])
