"""Reads what a figure shows, whichever calls drew it."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from typing import Any

import matplotlib.figure
import matplotlib.pyplot as plt
import numpy as np
from matplotlib import collections, colors, patches

from grader.model.figure import Figure, Panel, Series

_NO_LINE = ("None", "none", "", " ")


def drawn_by(draw: Callable[[], Any], picture: bool) -> tuple[Figure | None, bytes, int]:
    """Call `draw`, and return the figure that it returned or else drew last.

    With it come a PNG of the last few figures, if asked, and the number of figures that it drew.
    """
    plt.close("all")
    try:
        with new_figures() as made:
            returned = draw()
    finally:
        plt.close("all")
    drawn = [*figures_in(returned)][:1] or [*filter(_data_axes, reversed(made))]
    return *describe(drawn, picture), len(drawn)


@contextmanager
def new_figures() -> Iterator[list[Any]]:
    """Give a list that grows by each figure that is made."""
    made: list[Any] = []
    kind: Any = matplotlib.figure.Figure
    create, show, clear = kind.__init__, plt.show, plt.clf

    def note(figure: Any, *args: Any, **kwargs: Any) -> None:
        create(figure, *args, **kwargs)
        made.append(figure)

    def finish(*_: Any, **__: Any) -> None:
        """As on a screen, what is drawn after show() goes into a new figure."""
        plt.close("all")

    # Scripts often save a figure and then clear it; what it showed is still the answer.
    kind.__init__, plt.show, plt.clf = note, finish, plt.close
    try:
        yield made
    finally:
        kind.__init__, plt.show, plt.clf = create, show, clear


def describe(drawn: list[Any], picture: bool) -> tuple[Figure | None, bytes]:
    """Return what the first figure shows, and a PNG of the first few if asked."""
    if not drawn:
        return None, b""
    figure = drawn[0]
    has_colorbar = any(hasattr(axes, "_colorbar") for axes in figure.axes)
    described = Figure(figure.get_suptitle(), list(map(_panel, _data_axes(figure))), has_colorbar)
    return described, _side_by_side(list(map(_png, drawn[2::-1]))) if picture else b""


def _data_axes(figure: Any) -> list[Any]:
    return [axes for axes in figure.axes if axes.has_data() and not hasattr(axes, "_colorbar")]


def figures_in(returned: Any) -> Iterator[Any]:
    """Yield the figures with data that these objects are, or are a part of."""
    for item in returned if isinstance(returned, tuple) else [returned]:
        figure = getattr(item, "figure_", None) or getattr(item, "figure", None)
        if isinstance(figure, matplotlib.figure.Figure) and _data_axes(figure):
            yield figure


def _png(figure: Any) -> bytes:
    stream = io.BytesIO()
    figure.savefig(stream, format="png", dpi=min(72, 640 / max(figure.get_size_inches())), facecolor="white")
    return stream.getvalue()


def _side_by_side(pngs: list[bytes]) -> bytes:
    if len(pngs) == 1:
        return pngs[0]
    images = [plt.imread(io.BytesIO(png)) for png in pngs]
    height, stream = max(image.shape[0] for image in images), io.BytesIO()
    parts = [np.pad(one, ((0, height - one.shape[0]), (0, 0), (0, 0)), constant_values=1) for one in images]
    plt.imsave(stream, np.hstack(parts), format="png")
    return stream.getvalue()


def _panel(axes: Any) -> Panel:
    legends = [legend for legend in (axes.get_legend(), *axes.figure.legends) if legend]
    visible = [artist for artist in axes.collections if artist.get_visible()]
    return Panel(
        title=axes.get_title() or axes.get_title("left") or axes.get_title("right"),
        x_label=axes.get_xlabel() or axes.figure.get_supxlabel(),
        y_label=axes.get_ylabel() or axes.figure.get_supylabel(),
        x_ticks=_ticks(axes.xaxis, axes.get_xlim(), reverse=bool(axes.xaxis_inverted())),
        y_ticks=_ticks(axes.yaxis, axes.get_ylim(), reverse=not axes.yaxis_inverted()),
        legend=[text.get_text() for legend in legends for text in legend.get_texts()],
        legend_colors=[_color(handle) for legend in legends for handle in legend.legend_handles],
        series=[*_line_series(axes), *(series for artist in visible for series in _scatter_series(artist))],
        paths=[
            np.asarray(segment, float)
            for artist in visible
            if isinstance(artist, collections.LineCollection)
            for segment in artist.get_segments()
        ],
        bars=[
            (float(bar.get_x()), float(bar.get_y()), float(bar.get_width()), float(bar.get_height()))
            for bar in axes.patches
            if _is_bar(bar, axes)
        ],
        grids=list(_grids(axes)),
        texts=[_text(text) for text in axes.texts if text.get_visible()],
    )


def _is_bar(patch: Any, axes: Any) -> bool:
    """A bar of height 0 still has a width. Seaborn's legend patches have neither, and a span is a guide."""
    is_drawn = isinstance(patch, patches.Rectangle) and (patch.get_width() or patch.get_height())
    return bool(is_drawn and _is_data(patch, axes))


def _is_data(artist: Any, axes: Any) -> bool:
    """Guides such as axvline are placed on the axes, not in the data."""
    return bool(artist.get_visible() and artist.get_transform().contains_branch(axes.transData))


def _text(text: Any) -> tuple[float, float, str]:
    x, y = text.get_unitless_position()
    return float(x), float(y), text.get_text()


def _ticks(axis: Any, shown: tuple[float, float], *, reverse: bool) -> list[tuple[float, str]]:
    positions = axis.get_majorticklocs()
    ticks = zip(map(float, positions), axis.get_major_formatter().format_ticks(positions), strict=True)
    inside = [(at, str(text)) for at, text in ticks if min(shown) - 1e-9 <= at <= max(shown) + 1e-9]
    return sorted(inside, reverse=reverse)


def _color(artist: Any) -> str:
    shade = getattr(artist, "get_markerfacecolor", None) or getattr(artist, "get_facecolor", None)
    shades: Any = colors.to_rgba_array(shade()) if shade else np.empty((0, 4))
    names = {colors.to_hex(one) for one in shades if one[3]}
    return names.pop() if len(names) == 1 else ""


def _label(artist: Any) -> str:
    label = str(artist.get_label() or "")
    return "" if label.startswith("_") else label


def _line_series(axes: Any) -> Iterator[Series]:
    for line in axes.lines:
        points = np.asarray(line.get_xydata(), float)
        # Seaborn adds lines without a point, for its legend and for error bars that it cannot compute.
        if np.isfinite(points).all(axis=1).any() and _is_data(line, axes):
            shades = (line.get_color(), line.get_markerfacecolor(), line.get_markeredgecolor())
            style = f"{[colors.to_hex(shade, keep_alpha=True) for shade in shades]} {line.get_marker()}"
            joined = line.get_linestyle() not in _NO_LINE and line.get_linewidth() > 0
            yield Series(points, _label(line), style, joined, _color(line))


def _scatter_series(artist: Any) -> Iterator[Series]:
    if not isinstance(artist, collections.PathCollection):
        return
    artist.update_scalarmappable()
    points: Any = np.ma.filled(np.ma.asarray(artist.get_offsets(), float), np.nan)
    shades = artist.get_facecolor() if len(artist.get_facecolor()) else artist.get_edgecolor()
    distinct, numbers = np.unique(np.asarray(shades), axis=0, return_inverse=True)
    names = [colors.to_hex(shade) for shade in distinct]
    shapes = [f"{hash(np.asarray(path.vertices).tobytes()):x}" for path in artist.get_paths()] or [""]
    # Colours and shapes repeat from point to point, so one round of both is enough.
    shade_names = [names[number] for number in numbers.flat] or ["none"]
    pairs = islice(zip(cycle(shade_names), cycle(shapes)), min(len(shade_names) * len(shapes), len(points)))
    styles = [f"{name} {shape}" for name, shape in pairs]
    places = {style: place for place, style in enumerate(dict.fromkeys(styles))}
    of_points = np.tile([places[style] for style in styles], len(points) // max(len(styles), 1) + 1)
    for style, place in places.items():
        own = points[of_points[: len(points)] == place]
        yield Series(own, _label(artist), style, False, style.partition(" ")[0])


def _grids(axes: Any) -> Iterator[Any]:
    """Yield each grid of values the way up that it is seen."""
    for artist in (*axes.images, *axes.collections):
        if artist in axes.images:
            left, right, bottom, top = artist.get_extent()
            downwards = (top < bottom) == (artist.origin == "upper")
            first_row_is_low, first_column_is_low = downwards, left < right
            values = artist.get_array()
        elif hasattr(artist, "get_coordinates") and artist.get_array() is not None:
            corners = artist.get_coordinates()
            first_row_is_low = corners[0, 0, 1] < corners[-1, 0, 1]
            first_column_is_low = corners[0, 0, 0] < corners[0, -1, 0]
            values = artist.get_array()
            values = values if values.ndim > 1 else values.reshape(corners.shape[0] - 1, -1)
        else:
            continue
        grid: Any = np.ma.filled(np.ma.asarray(values, float), np.nan)
        rows = 1 if first_row_is_low == axes.yaxis_inverted() else -1
        yield grid[::rows, :: -1 if first_column_is_low == axes.xaxis_inverted() else 1]
