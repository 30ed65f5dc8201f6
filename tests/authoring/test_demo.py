import json
import runpy
from pathlib import Path

from grader.authoring.sample_class import quick_topics, write_class
from grader.course.layout import Course


def test_a_demo_outside_a_course_grades_a_varied_class(tmp_path, grade_in):
    done = grade_in(tmp_path, "demo", "--students", "12")
    assert done.returncode == 0, done.stdout
    out = tmp_path / "demo"
    results = [json.loads(file.read_bytes()) for file in sorted(out.glob("students/*/results.json"))]
    tasks = [task for result in results for task in result["tasks"]]
    assert len(results) == 12
    assert {(task["kind"] == "written", task["status"]) for task in results[0]["tasks"]} == {
        (False, "passed"),
        (True, "unmarked"),
    }
    assert {task["status"] for task in tasks} >= {"passed", "failed", "missing", "error"}
    assert len({task["mistake"]["id"] for task in tasks if task["mistake"]}) >= 3
    files = list(out.glob("submissions/*/*"))
    assert {file.suffix for file in files} == {".py", ".ipynb"}
    assert all("made-up" in file.read_text("utf-8") for file in files)
    assert (out / ".gitignore").read_text() == "*\n"
    assert grade_in(tmp_path, "demo", "--students", "2").returncode == 0
    assert len((out / "grades.csv").read_text("utf-8").splitlines()) == 3
    assert not (out / "kept").exists()

    mine = ["starter-course/solutions/words.py", "submissions/sample-01/first_steps.py", "notes.txt"]
    for name in mine:
        (out / name).write_text("my work")
    done = grade_in(tmp_path, "demo", "--students", "2")
    assert (done.returncode, "moved to demo/kept/1" in done.stdout.replace("\\", "/")) == (0, True)
    assert [(out / "kept/1" / name).read_text() for name in mine] == ["my work"] * 3


def test_a_demo_sets_the_first_and_two_light_topics_or_all_of_a_small_course(starter):
    chosen = quick_topics(Course(Path(__file__).parents[2]))
    assert len(chosen) == 3
    assert chosen[0] == "first_model"  # it shows values, plots, choices and written answers
    assert not {"classifiers", "clustering", "evaluation", "capstone"} & set(chosen)
    assert quick_topics(starter) == starter.topics


def test_the_same_course_gives_the_same_class(starter, tmp_path):
    classes = []
    for folder in (tmp_path / "a", tmp_path / "b"):
        write_class(starter, starter.topics, 9, folder)
        classes.append({file.relative_to(folder): file.read_bytes() for file in folder.glob("*/*")})
    assert classes[0] == classes[1]
    assert len(set(classes[0].values())) > 4


def test_no_sample_student_loops_on_a_wrong_helper(starter, tmp_path):
    starter.reference("loop").write_text(
        "@task()\ndef step(n):\n    return n - 1\n"
        "@step.mistake('Stuck.')\ndef stuck(n):\n    return n\n"
        "@task()\ndef run(n):\n    while n and (n := step(n)) != 3:\n        pass\n    return n\n"
    )
    write_class(starter, ["loop"], 40, tmp_path / "class")
    modules = [
        runpy.run_path(str(file)) for file in tmp_path.glob("class/*/loop.py") if "04" not in file.parent.name
    ]
    stuck = [module for module in modules if module["step"](3) == 3 and "run" in module]
    assert {module["run"](3) for module in stuck} == {0}


def test_a_demo_clears_no_folder_but_its_own(starter, tmp_path, grade_in):
    real = tmp_path / "results/submissions/work.py"
    real.parent.mkdir(parents=True)
    real.write_text("real work")
    for out in (tmp_path / "results", starter.exercises / "demo"):
        assert grade_in(starter.root, "demo", "--out", out).returncode == 2
    assert real.read_text() == "real work"
