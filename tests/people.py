"""A topic on a table of people, and ways to fill in its handout."""

from courses import submission

PEOPLE = "id,age,town\n" + "".join(
    f"{n},{'' if n % 17 == 0 else 18 + (n * n * 7) % 61},{'ABC'[n * n % 7 % 3]}\n" for n in range(1, 81)
)
SOURCE = '''"""People."""
import pandas as pd

from grader import file, load_dataset, other_data, value

other_data("people.csv")
people = load_dataset("people")

people.dropna().to_csv("clean.csv", index=False)  # SOLUTION
file("clean.csv")

mean_age = people["age"].mean()  # SOLUTION
value("mean_age", computed=True)

spread = (people["age"] - mean_age).abs().mean()  # SOLUTION
value("spread", computed=True)

k = len(people) // 16  # SOLUTION
value("k")

youngest = people["age"].nsmallest(8 * k).mean()  # SOLUTION
value("youngest", computed=True)
'''
RIGHT = {
    "load": 'people = load_dataset("people")',
    "clean": 'people.dropna().to_csv("clean.csv", index=False)',
    "mean_age": "mean_age = people.age.sum() / people.age.count()",
    "spread": "spread = abs(people.age - mean_age).mean()",
    "k": "k = int(len(people) / 16)",
    "youngest": "youngest = people.age.sort_values().head(8 * k).mean()",
}


def module(**answers):
    own = RIGHT | answers
    parts = [f"# Answer to {name}\n{code}\n# End of answer" for name, code in own.items() if name != "load"]
    return "\n".join(
        ["import os\nimport numpy as np\nimport pandas as pd\nfrom grader import *", own["load"], *parts]
    )


def work(files=None, **answers):
    return submission({"ages.py": module(**answers), **(files or {})})


def lost(graded):
    return {task.name for task in graded.result.tasks if task.score != task.max_score}
