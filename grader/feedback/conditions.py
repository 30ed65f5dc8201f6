"""Finds what the inputs on which a function fails have in common."""

from collections.abc import Collection, Sequence
from itertools import combinations

from grader.feedback.traits import Trait
from grader.model.results import Mistake

InputTraits = Sequence[Collection[Trait]]

_LEAST_RIGHT = 6  # new inputs without the trait, and not trivial ones
_LEAST_WRONG = 3  # new inputs with it
_TRIVIAL = ("empty", "one_item", "zero")  # to be right on these says little
_MOSTLY = 0.8  # of the inputs with the trait must fail


def condition(
    wrong: InputTraits, right: InputTraits, checks_wrong: InputTraits, checks_right: InputTraits
) -> Mistake | None:
    """Name a trait, or two, without which no input fails. Only the new inputs can suggest one."""
    failing, passing = [*wrong, *checks_wrong], [*right, *checks_right]

    ordinary = [each for each in right if not any(trait.id in _TRIVIAL for trait in each)]

    def share(trait: Trait) -> float:
        failed = sum(trait in each for each in failing)
        return failed / (failed + sum(trait in each for each in passing))

    def is_confirmed(trait: Trait) -> bool:
        # There are only so many empty inputs.
        return sum(trait in each for each in wrong) >= (1 if trait.id == "empty" else _LEAST_WRONG)

    told = [t for t in dict.fromkeys(t for each in [*wrong, *checks_wrong] for t in each) if t.id]
    # The checks alone may show that the empty input fails: there is no other one to try.
    found = [t for t in told if is_confirmed(t) or t.id == "empty" and t.text[0] == "`"]
    shares = {trait: share(trait) for trait in found}
    likely = sorted((t for t in found if shares[t] >= _MOSTLY), key=lambda t: -shares[t])
    pairs = combinations([trait for trait in likely if shares[trait] == 1], 2)
    for group in [*((trait,) for trait in likely), *pairs]:
        without = sum(not any(trait in each for trait in group) for each in ordinary)
        covers = all(any(trait in each for trait in group) for each in failing)
        if covers and without >= max(_LEAST_RIGHT, len(wrong) if group[1:] else len(wrong) // 4):
            when = " or when ".join(trait.text for trait in group)
            message = f"Your function is right on the inputs that were tried, except when {when}."
            if shares[group[0]] < 1:
                message = f"Your function went wrong only on inputs where {when}, and on most of those."
            return Mistake(f"when_{group[0].id}", message)
    return None
