"""Draws how a figure changes over a sweep's values, in the terminal or in a file."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import ceil, floor, log10
from pathlib import Path
from typing import NamedTuple

from mmos_tui.analysis.report_text import wrapped
from mmos_tui.analysis.sweep.grid import Axis, Variant
from mmos_tui.analysis.sweep.spread import Spread
from mmos_tui.history.atomic_write import replacing
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable

PLOT_SUFFIXES = (".png", ".svg")
_MARKERS = "•x*#o@%&"
# Of xterm's 256. The background is the user's own, so each shows on both white and black.
_COLOURS = (32, 166, 64, 162, 98, 30, 136, 244)
_ROWS = 12
_DODGE = 0.35  # series stand side by side within this share of the gap between two values


class Series(NamedTuple):
    """One line of a plot."""

    label: str
    xs: list[float]
    spreads: list[Spread]

    @property
    def means(self) -> list[float]:
        return [spread.mean for spread in self.spreads]

    @property
    def margins(self) -> list[float]:
        """Half the width of each interval."""
        return [s.interval[1] - s.mean if s.interval else 0.0 for s in self.spreads]


class Plot(NamedTuple):
    """One figure against the first `--vary`, with a series for each combination of the others."""

    title: str
    x_name: str
    ticks: dict[float, str]
    is_numeric: bool  # whether the values along x are numbers, so that a line may join them
    series: list[Series]

    @property
    def x_limits(self) -> tuple[float, float]:
        room = _smallest_gap(list(self.ticks)) / 2
        return min(self.ticks) - room, max(self.ticks) + room


def make_plot(
    title: str, axes: Sequence[Axis], spreads: Sequence[tuple[Variant, Spread | None]]
) -> Plot:
    x_axis = axes[0] if axes else Axis("", [""])
    values = [x_axis.value(label) if axes else None for label in x_axis.labels]
    numbers = [float(value) for value in values if type(value) is int or type(value) is float]
    is_numeric = len(set(numbers)) == len(values)
    places = dict(zip(x_axis.labels, numbers if is_numeric else range(len(values)), strict=True))
    points: dict[str, list[tuple[float, Spread]]] = defaultdict(list)
    for variant, spread in spreads:
        if spread:
            x = places[variant.labels.get(x_axis.name, "")]
            points[printable(", ".join(variant.words[1:]))].append((x, spread))
    step = _DODGE * _smallest_gap(list(places.values())) / max(1, len(points))
    series = []
    for index, (label, own) in enumerate(points.items()):
        own.sort(key=lambda point: point[0])
        shift = step * (index - (len(points) - 1) / 2)
        series.append(Series(label, [x + shift for x, _ in own], [spread for _, spread in own]))
    ticks = {float(x): printable(label) for label, x in places.items()}
    return Plot(printable(title), printable(x_axis.name), ticks, is_numeric, series)


def _smallest_gap(xs: list[float]) -> float:
    xs = sorted(xs)
    return min((xs[i] - xs[i - 1] for i in range(1, len(xs))), default=1.0)


def terminal_lines(plot: Plot, width: int, has_colour: bool) -> list[str]:
    import plotext  # type: ignore[import-untyped]

    heading = wrapped(f"{plot.title}, by {plot.x_name} (mean and 95% interval)", width)
    if not plot.series:
        return [*heading, "No run had anything to measure."]
    if len(plot.series) > len(_MARKERS):
        return [*heading, f"{len(plot.series)} lines are too many to draw here. Use --plot."]
    figure = plotext.figure
    figure.clear()
    plotext.terminal.limit(False, False)
    ys = _y_ticks(plot)
    # The ticks fall evenly on rows, and the frame and the labels take three more.
    rows = (len(ys) - 1) * max(1, _ROWS // (len(ys) - 1)) + 4
    figure.plot_size(min(width, 30 + 12 * len(plot.ticks) * len(plot.series), 100), rows)
    figure.theme("colorless")
    for series, marker, colour in zip(plot.series, _MARKERS, _COLOURS, strict=False):
        # plotext takes the whole length of a bar, where matplotlib takes half.
        lengths = [2 * margin for margin in series.margins]
        figure.draw(figure.error(series.xs, series.means, lengths, pixel=colour))
        dot = plotext.marker(marker, pixel=colour)
        figure.draw(figure.signal(series.xs, series.means, marker=dot))
    figure.ruler("x").lim(*plot.x_limits).ticks(list(plot.ticks), list(plot.ticks.values()))
    figure.ruler("y").lim(ys[0], ys[-1]).ticks(ys, [f"{y:,.10g}" for y in ys])
    lines = figure.build().string(colorless=not has_colour).rstrip("\n").split("\n")
    key = [f"  {m} {s.label}" for m, s in zip(_MARKERS, plot.series, strict=False) if s.label]
    return [*heading, *(line.rstrip() for line in lines), *key]


def _y_ticks(plot: Plot) -> list[float]:
    """A few round numbers that take in every interval."""
    pairs = [pair for s in plot.series for pair in zip(s.means, s.margins, strict=True)]
    low, high = min(y - margin for y, margin in pairs), max(y + margin for y, margin in pairs)
    if low == high:
        low, high = low - 1, high + 1
    rough = (high - low) / 4
    unit = 10.0 ** floor(log10(rough))
    step = next(unit * size for size in (1, 2, 5, 10) if unit * size >= rough)
    return [step * index for index in range(floor(low / step), ceil(high / step) + 1)]


def check_plot_file(path: Path) -> None:
    """Raise InputError now, before a long sweep, if that file could not be drawn."""
    from importlib.util import find_spec

    if path.suffix.lower() not in PLOT_SUFFIXES:
        raise InputError(printable(f"--plot: {path} must end in .png or .svg."))
    if find_spec("matplotlib") is None:
        raise InputError(
            "--plot needs matplotlib. Install mmos-tui with its plots extra, as in: "
            "pip install '.[plots]'"
        )


def write_plots(plots: Mapping[str, Plot], caption: str, path: Path) -> None:
    """Draw the plots one above the other, in the format that the suffix names."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    # Names stay text, both in the SVG and where they hold a dollar sign.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "mmos", "text.parse_math": False}):
        figure = Figure(figsize=(8, 1 + 3 * len(plots)), dpi=130, layout="constrained")
        figure.suptitle(printable(caption), fontsize=10, color="#555555")
        for row, (name, plot) in enumerate(plots.items(), 1):
            axes = figure.add_subplot(len(plots), 1, row)
            for series in plot.series:
                axes.errorbar(
                    series.xs,
                    series.means,
                    series.margins,
                    fmt="o-" if plot.is_numeric else "o",
                    capsize=4,
                    label=series.label,
                )
            axes.set_title(plot.title, loc="left", fontsize=11)
            axes.set(xlabel=plot.x_name, ylabel=printable(name), xlim=plot.x_limits)
            if not plot.is_numeric or len(plot.ticks) <= 12:
                axes.set_xticks(list(plot.ticks), list(plot.ticks.values()))
            axes.spines[["top", "right"]].set_visible(False)
            axes.grid(axis="y", color="#e6e6e6")
            if len(plot.series) > 1:
                axes.legend(frameon=False, fontsize=9)
        with replacing(path) as part:
            figure.savefig(part, format=path.suffix[1:].lower(), metadata={"Date": None})
