"""Write the real tables that scikit-learn ships as CSV files, with the class in `target`."""

from pathlib import Path

from sklearn import datasets

TABLES = {
    "breast_cancer": datasets.load_breast_cancer,
    "digits": datasets.load_digits,
    "iris": datasets.load_iris,
    "wine": datasets.load_wine,
}


def main(folder: Path) -> None:
    for name, load in TABLES.items():
        table = load(as_frame=True).frame
        if name == "digits":
            table = table.astype(int)
        table.to_csv(folder / f"{name}.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    main(Path(__file__).resolve().parent.parent)
