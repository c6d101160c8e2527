"""The one style of all figures, and the Matplotlib work that they share."""

import math
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import matplotlib as mpl
import seaborn as sns
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from thresholded_spectral.analysis.wording import figure, power_of_ten
from thresholded_spectral.method.filters import FILTERS, get_filter

PALETTE = sns.color_palette("colorblind")
MARKERS = "os^DvPX*<>"
FONT_SIZE = 8
MIN_PANEL_WIDTH = 1.5
MIN_WIDE_PANEL_WIDTH = 2.2
MAX_PANEL_HEIGHT = 2.8
# The ticks within a decade, for an axis that spans at least this factor.
TICK_STEPS = ((100, (1,)), (10, (1, 3)), (5, (1, 2, 5)), (0, tuple(range(1, 10))))
STYLE = {
    **dict.fromkeys(["font.size", "axes.labelsize", "axes.titlesize", "figure.labelsize"], FONT_SIZE),
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize"], FONT_SIZE - 1),
    **dict.fromkeys(["xtick.major.size", "ytick.major.size"], 2.5),
    **dict.fromkeys(["xtick.major.width", "ytick.major.width", "axes.linewidth"], 0.6),
    **dict.fromkeys(["axes.spines.top", "axes.spines.right", "legend.frameon"], False),
    **dict.fromkeys(["pdf.fonttype", "ps.fonttype"], 42),
    "figure.titlesize": FONT_SIZE + 1,
    "font.sans-serif": ["DejaVu Sans"],
    "lines.linewidth": 1.0,
    "lines.markersize": 3,
    "savefig.dpi": 200,
    "svg.hashsalt": "",
    # A fixed height spares Matplotlib a search for one at every draw.
    "axes.titley": 1.0,
}
# Without dates, the same numbers give the same bytes.
METADATA = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


class Canvas:
    """One sheet, `width` inches wide."""

    # The colour of what is not a filter.
    accent = PALETTE[-1]

    def __init__(self, width: float) -> None:
        sns.set_theme(context="paper", style="ticks", palette=PALETTE, rc=STYLE)
        self.width = width
        self.figure = Figure(figsize=(width, width), layout="constrained")
        self._keys: list[Artist] = []

    def panels(self, count: int, columns: int = 3, aspect: float = 0.85, wide: bool = False) -> list[Axes]:
        """`count` axes in up to `columns` columns, each `aspect` times as high as wide.

        A narrow sheet has fewer columns, and fewer still if its panels need to be `wide`.
        """
        columns = max(
            1, min(columns, count, int(self.width / (MIN_WIDE_PANEL_WIDTH if wide else MIN_PANEL_WIDTH)))
        )
        if count == 4 and columns == 3:
            columns, aspect = 2, aspect * 0.8
        rows = math.ceil(count / columns)
        self._panel_width = self.width / columns
        self.figure.set_figheight(rows * min(max(self._panel_width, 2) * aspect, MAX_PANEL_HEIGHT) + 0.6)
        grid = self.figure.add_gridspec(rows, columns)
        return [self.figure.add_subplot(grid[divmod(place, columns)]) for place in range(count)]

    def title(self, axes: Axes, *lines: str) -> None:
        """A panel's title, which may hold users' names: wrapped, and never read as mathematics."""
        letters = int((self._panel_width - 0.3) * 15)
        axes.set_title("\n".join(textwrap.fill(line, letters) for line in lines), parse_math=False)

    def heading(self, text: str) -> None:
        self.figure.suptitle(textwrap.fill(text, int(self.width * 14)), parse_math=False)

    def key(self, label: str, **line: Any) -> None:
        """Add a line to the legend that no axes labels as such."""
        self._keys.append(Line2D([], [], label=label, **{"color": "black", **line}))

    @staticmethod
    def filter_style(name: str) -> dict[str, Any]:
        """The colour, marker and label that a filter has in every figure."""
        entry = get_filter(name)
        names = list(FILTERS)
        place = names.index(entry.name) if entry.name in names else len(names) + int(entry.qualification) % 4
        return {"color": PALETTE[place % 10], "marker": MARKERS[place % 10], "label": entry.label}

    def logarithmic(self, axes: Axes, x: bool = True, y: bool = True) -> None:
        """Log scales with few ticks. Call it after drawing: the labels suit the range."""
        for wanted, set_scale, axis in ((x, axes.set_xscale, axes.xaxis), (y, axes.set_yscale, axes.yaxis)):
            if wanted:
                set_scale("log")
                _label_decades(axis, ticks=6 if self._panel_width > 2 or axis is axes.yaxis else 4)

    @staticmethod
    def counts(axes: Axes, linear: bool = False) -> None:
        """A y axis for whole numbers from 0: linear for a few, logarithmic above 1 for many."""
        top = axes.dataLim.ymax
        if top > 50 and not linear:
            axes.set_yscale("symlog", linthresh=1, linscale=0.4)
            axes.yaxis.set_major_formatter("{x:,.0f}")
            axes.yaxis.set_minor_locator(NullLocator())
            axes.set_ylim(-0.3, 1.5 * top)
        else:
            axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))

    @staticmethod
    def begins_row(axes: Axes) -> bool:
        place = axes.get_subplotspec()
        return place is None or place.is_first_col()

    def save(self, paths: Iterable[Path]) -> None:
        """Put one legend under the panels, lay the sheet out once, and write each format."""
        # Titles that wrapped get their own room, not the panels'.
        titles = (axes.get_title() for axes in self.figure.axes if self.begins_row(axes))
        wrapped = sum(max(0, title.count("\n") - 1) for title in titles)
        self.figure.set_figheight(self.figure.get_figheight() + 0.14 * wrapped)
        self._add_legend()
        self.figure.draw_without_rendering()
        self.figure.set_layout_engine(None)
        with mpl.rc_context({"figure.constrained_layout.use": False}):
            for path in paths:
                self.figure.savefig(path, metadata=METADATA.get(path.suffix))

    def _add_legend(self) -> None:
        handles = [handle for axes in self.figure.axes for handle in axes.get_legend_handles_labels()[0]]
        unique = {str(handle.get_label()): handle for handle in [*handles, *self._keys]}
        if unique:
            longest = max(len(label.replace("$", "").replace("\\", "")) for label in unique)
            columns = max(1, min(len(unique), int(self.width / (0.55 + 0.052 * longest))))
            self.figure.legend(unique.values(), unique.keys(), loc="outside lower center", ncols=columns)
            rows = math.ceil(len(unique) / columns)
            self.figure.set_figheight(self.figure.get_figheight() + 0.15 * rows)


def _label_decades(axis: Axis, ticks: int) -> None:
    low, high = axis.get_view_interval()
    narrow = high < 100 * low
    steps = next(steps for least_span, steps in TICK_STEPS if high >= least_span * low)
    axis.set_major_locator(LogLocator(subs=steps, numticks=10 if narrow else ticks))
    axis.set_minor_locator(NullLocator())
    # Unicode superscripts: parsing each tick as mathematics would take most of a sheet's time.
    decade = FuncFormatter(lambda value, _: power_of_ten(round(math.log10(value))))
    axis.set_major_formatter(FuncFormatter(lambda value, _: figure(value)) if narrow else decade)
