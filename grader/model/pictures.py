"""Pictures in feedback. Charts are kept as data, and the report draws them."""

from collections.abc import Iterable, Mapping
from math import isfinite
from typing import Any

from msgspec import Struct


class Image(Struct, tag="image"):
    """A student's own figure."""

    title: str
    png: bytes


class Heatmap(Struct, tag="heatmap"):
    title: str
    rows: list[str]
    columns: list[str]
    values: list[list[float | None]]  # None stands for NaN and infinity, which JSON lacks
    row_label: str = ""
    column_label: str = ""


class Lines(Struct, tag="lines"):
    title: str
    x: list[float | None]
    series: dict[str, list[float | None]]
    x_label: str = ""
    y_label: str = ""


Picture = Image | Heatmap | Lines


def heatmap(
    title: str,
    values: Any,
    rows: Iterable[Any],
    columns: Iterable[Any],
    *,
    row_label: str = "",
    column_label: str = "",
) -> Heatmap:
    """Describe a shaded table of numbers, such as a confusion matrix."""
    import numpy as np

    row_names, column_names = list(map(str, rows)), list(map(str, columns))
    matrix = np.asarray(values, dtype=float)
    if matrix.shape != (len(row_names), len(column_names)):
        raise ValueError("A heatmap needs one value for each row and column.")
    return Heatmap(title, row_names, column_names, list(map(_numbers, matrix)), row_label, column_label)


def lines(
    title: str, x: Iterable[Any], series: Mapping[str, Iterable[Any]], *, x_label: str = "", y_label: str = ""
) -> Lines:
    """Describe named curves over shared x values."""
    chart = Lines(title, _numbers(x), {name: _numbers(y) for name, y in series.items()}, x_label, y_label)
    if any(len(y) != len(chart.x) for y in chart.series.values()):
        raise ValueError("Each series needs one value for each x.")
    return chart


def _numbers(values: Iterable[Any]) -> list[float | None]:
    return [number if isfinite(number) else None for number in map(float, values)]
