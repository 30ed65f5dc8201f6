"""What a figure shows, however it was drawn. A check of a plot task receives a `Figure`."""

from dataclasses import dataclass
from typing import Any


@dataclass
class Series:
    """Points that look alike: one `plot` call, or one colour and marker of a `scatter` call."""

    points: Any  # array of (x, y)
    label: str
    style: str  # colour and marker; equal styles cannot be told apart by eye
    joined: bool
    color: str  # as "#rrggbb"


@dataclass
class Panel:
    """One set of axes."""

    title: str
    x_label: str
    y_label: str
    x_ticks: list[tuple[float, str]]  # (position, text), left to right as seen
    y_ticks: list[tuple[float, str]]  # top to bottom as seen
    legend: list[str]
    legend_colors: list[str]  # one for each entry, or "" where it has no single colour
    series: list[Series]
    paths: list[Any]  # arrays of (x, y) from line collections, such as a dendrogram's links
    bars: list[tuple[float, float, float, float]]  # (x, y, width, height)
    grids: list[Any]  # 2-D arrays from imshow, matshow or pcolormesh, top row first as seen
    texts: list[tuple[float, float, str]]


@dataclass
class Figure:
    title: str
    panels: list[Panel]  # those that show data; colour bars are left out
    has_colorbar: bool
