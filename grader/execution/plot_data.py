"""What is compared of a plot that its author wrote no check for."""

from typing import Any

import numpy as np

from grader.model.figure import Figure


def plotted(figure: Figure) -> dict[str, dict[str, Any]]:
    """Return the data in each panel. Labels, colours and the width of bars are left to the student."""

    def data(points: list[Any], bars: list[tuple[float, float, float, float]]) -> dict[str, Any]:
        pooled = np.concatenate([np.empty((0, 2)), *points])
        pooled = pooled[np.isfinite(pooled).all(axis=1)]
        # Bars that lie on their side start at the same x, and differ in width.
        lie = len({x for x, *_ in bars}) < len({y for _, y, *_ in bars})
        lengths = (
            [bar[2] for bar in sorted(bars, key=lambda bar: bar[1])] if lie else [b[3] for b in sorted(bars)]
        )
        return {"points": pooled[np.lexsort(pooled.round(9).T[::-1])], "bars": np.array(lengths)}

    return {
        f"panel {number}": data([series.points for series in panel.series], panel.bars)
        | {"grids": panel.grids}
        for number, panel in enumerate(figure.panels, 1)
    }
