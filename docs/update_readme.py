"""Renew the README's findings and figure from results/reference/. `make reference` runs this."""

import re
import textwrap
from pathlib import Path

from thresholded_spectral.analysis.storage import read_table
from thresholded_spectral.analysis.summary import findings
from thresholded_spectral.figures.base.canvas import Canvas
from thresholded_spectral.figures.base.sheet import Sheet
from thresholded_spectral.figures.catalogue import FIGURES

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "results/reference"
PANELS = ("poly-a2-r0.5", "poly-a2-r1", "exp-b2-r1")


def readme_with_findings() -> str:
    found = findings(*(read_table(REFERENCE / f"{name}.csv") for name in ("rates", "curves")))
    lines = "".join(
        textwrap.fill(f"- **{head}.** {text}", 110, subsequent_indent="  ") + "\n" for head, text in found
    )
    page = (ROOT / "README.md").read_text(encoding="utf-8")
    return re.sub(r"(?s)(?<=<!-- findings -->\n).*(?=<!-- end of findings -->)", lambda _: lines, page)


def draw_figure() -> None:
    tables = {name: read_table(REFERENCE / f"{name}.csv") for name in ("curves", "rates")}
    names = list(tables["rates"]["regime"].unique())
    canvas = Canvas(7)
    panels = [name for name in PANELS if name in names] or names[:3]
    FIGURES["ratio"].draw(canvas, Sheet("ratio", tuple(panels), "calibrated"), tables)
    canvas.save([REFERENCE / "ratio.png"])


if __name__ == "__main__":
    (ROOT / "README.md").write_text(readme_with_findings(), encoding="utf-8")
    draw_figure()
