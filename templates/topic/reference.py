"""$title

Say here what the tasks have in common. Students read this at the top of their file.
"""

from grader import task


@task(points=1, hints=["Go through the values one at a time."])
def count_above(values: list[float], limit: float) -> int:
    """Return how many of the values are greater than the limit.

    count_above([1, 5, 8], 5) is 1.
    """
    return sum(value > limit for value in values)


@count_above.mistake("A value that equals the limit is not above it.")
def counts_the_limit(values, limit):
    return sum(value >= limit for value in values)
