"""Write a synthetic table of bacterial isolates: the genes each carries and the drugs it resists.

The genes and their links to the drugs are made up, and say nothing about real bacteria.
"""

from pathlib import Path

import numpy as np
import pandas as pd

GENES = [f"gene_{letter}" for letter in "abcdef"]
CAUSES = {
    "ampicillin": ["gene_a", "gene_b"],
    "ciprofloxacin": ["gene_c", "gene_d"],
    "tetracycline": ["gene_b", "gene_e"],
}
ISOLATES = 300
LAB_ERROR = 0.03


def main(folder: Path) -> None:
    rng = np.random.default_rng(5)
    table = pd.DataFrame(rng.random((ISOLATES, len(GENES))) < 0.3, columns=GENES)
    for drug, genes in CAUSES.items():
        table[drug] = table[genes].any(axis=1) ^ (rng.random(ISOLATES) < LAB_ERROR)
    table.astype(int).to_csv(folder / "synthetic_resistance.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    main(Path(__file__).resolve().parent.parent)
