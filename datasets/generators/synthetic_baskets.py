"""Write 500 made-up shopping baskets, one row for each item bought, with a few habits planted in them."""

import csv
import random
from pathlib import Path

BASKETS = 500
CHANCES = {
    "Apples": 0.30,
    "Bread": 0.50,
    "Butter": 0.10,
    "Cheese": 0.12,
    "Coffee": 0.40,
    "Eggs": 0.20,
    "Milk": 0.55,
    "Pasta": 0.25,
    "Sauce": 0.05,
    "Tea": 0.40,
}
# An item's chance when the basket already holds these others, which all come before it in ORDER.
HABITS = {
    "Butter": ({"Bread"}, 0.55),
    "Eggs": ({"Bread", "Milk"}, 0.70),
    "Sauce": ({"Pasta"}, 0.75),
    "Cheese": ({"Pasta", "Sauce"}, 0.65),
    "Tea": ({"Coffee"}, 0.10),
}
ORDER = [*(item for item in CHANCES if item not in HABITS), *HABITS]
REPEAT_CHANCE = 0.05


def draw_basket(rng: random.Random) -> list[str]:
    basket: list[str] = []
    for item in ORDER:
        habit = item in HABITS and HABITS[item][0].issubset(basket)
        if rng.random() < (HABITS[item][1] if habit else CHANCES[item]):
            basket += [item] * (2 if rng.random() < REPEAT_CHANCE else 1)
    return basket or draw_basket(rng)


def main(folder: Path) -> None:
    rng = random.Random(12)
    with (folder / "synthetic_baskets.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["basket", "item"])
        writer.writerows((number, item) for number in range(1, BASKETS + 1) for item in draw_basket(rng))


if __name__ == "__main__":
    main(Path(__file__).resolve().parent.parent)
