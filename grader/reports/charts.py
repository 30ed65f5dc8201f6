"""The geometry of the pictures in feedback; templates/reports/pictures.html draws it."""

from base64 import b64encode
from math import ceil, floor, log10

from msgspec import Struct

from grader.model.pictures import Heatmap, Image, Lines

WIDTH, HEIGHT = 440, 240
LEFT, RIGHT, TOP, BOTTOM = 56, 422, 12, 200
MOST_DOTS = 40
LARGEST = 1e300  # beyond it, the span of an axis could overflow


class Axis(Struct):
    ticks: list[float]
    start: float  # where the first and the last tick are drawn
    end: float

    def at(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)

    def labels(self) -> list[tuple[float, str]]:
        short = [f"{tick:.5g}" for tick in self.ticks]
        texts = short if len(set(short)) == len(short) else [f"{tick:.8g}" for tick in self.ticks]
        return list(zip(map(self.at, self.ticks), texts, strict=True))


class Curve(Struct):
    name: str
    path: str
    dots: list[tuple[float, float]]


class Plot(Struct):
    x: Axis
    y: Axis
    curves: list[Curve]


def data_uri(image: Image) -> str:
    return f"data:image/png;base64,{b64encode(image.png).decode()}"


def shaded(heatmap: Heatmap) -> list[list[tuple[str, int]]]:
    """Return each cell's text, and its shade from 0 to 100."""
    largest = max((abs(value) for row in heatmap.values for value in row if value), default=1.0)
    return [
        [
            ("NaN", 0) if value is None else (f"{value:.4g}", round(100 * (abs(value) / largest)))
            for value in row
        ]
        for row in heatmap.values
    ]


def plot(chart: Lines) -> Plot:
    series = {name: list(map(_point, chart.x, values)) for name, values in chart.series.items()}
    drawn = [point for points in series.values() for point in points if point]
    x = Axis(_ticks([x for x, _ in drawn]), LEFT, RIGHT)
    y = Axis(_ticks([y for _, y in drawn]), BOTTOM, TOP)
    curves = [
        _curve(name, [point and (x.at(point[0]), y.at(point[1])) for point in points])
        for name, points in series.items()
    ]
    return Plot(x, y, curves)


def _point(x: float | None, y: float | None) -> tuple[float, float] | None:
    return None if x is None or y is None or max(abs(x), abs(y)) > LARGEST else (x, y)


def _curve(name: str, points: list[tuple[float, float] | None]) -> Curve:
    """Join the points, and leave a gap where one is missing."""
    steps = [
        f"{'L' if before else 'M'}{point[0]},{point[1]}{'' if before else 'h0'}"
        for before, point in zip([None, *points], points, strict=False)
        if point
    ]
    return Curve(name, "".join(steps), [point for point in points if point and len(points) <= MOST_DOTS])


def _ticks(values: list[float]) -> list[float]:
    """Cover the values with a few round numbers."""
    low, high = min(values, default=0.0), max(values, default=1.0)
    if high - low <= max(abs(low), 1e-6) * 1e-6:
        margin = abs(low) / 10 if abs(low) > 1e-6 else 1.0
        low, high = low - margin, high + margin
    rough = (high - low) / 5
    if all(value == int(value) for value in values):
        rough = max(rough, 1)
    power = 10.0 ** floor(log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= rough)
    return [step * number for number in range(floor(low / step), ceil(high / step) + 1)]
