"""The audit points out a check that only the reference's own draws can pass."""

from courses import make_course

from grader.authoring.audit.harness import Harness
from grader.authoring.audit.random_answers import compared_draws
from grader.authoring.reference import Reference
from grader.grading.judge import Judge
from grader.model.settings import Settings

FILES = {
    "solutions/dice.py": '''
        """Dice"""
        import numpy as np
        from grader import task

        @task()
        def free(n):
            """Roll n dice at random."""
            return np.random.randint(1, 7, n)

        @task()
        def told(n):
            """Roll n dice with `np.random.randint`."""
            return np.random.randint(1, 7, n)

        @task()
        def given(rng):
            """Roll 9 dice with `rng.integers`."""
            return rng.integers(1, 7, 9)
    ''',
    "exercises/checks/test_dice.py": """
        import numpy as np

        def test_free(free):
            free.matches_reference(9)

        def test_told(told):
            told.matches_reference(9)

        def test_given(given):
            given.matches_reference(np.random.default_rng(0))
    """,
}


def test_compared_global_draws_are_a_finding(tmp_path):
    course = make_course(tmp_path, FILES)
    with Judge(course, Settings(hidden=True)) as judge:
        [finding] = compared_draws(Harness(judge, Reference(course, "dice")))
    assert "test_dice.py:4: this check compares random answers of free" in str(finding)
