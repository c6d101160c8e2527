import shutil
import subprocess

import pandas as pd
import pytest
from support import ROOT, experiment

from thresholded_spectral.analysis.latex import rates_document, rates_tabular
from thresholded_spectral.analysis.storage import read_table

NAMES = [
    "[50%] a_b & #1 $x^2$",
    '*{~}<b>|"--',
    "Matérn ν=1.5 β",
    "核 Жук 🙂",
    *(chr(code) for code in range(161, 256)),
]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_the_table_compiles_whatever_the_names(tmp_path):
    regime = {"r": 0.1, "alpha_lower": 4, "sizes": [1e4, 1e6], "repetitions": 3, "tunings": ["paper", 1e-9]}
    rates = pd.concat(experiment(**(regime | each))["rates"] for each in ({}, {"r": 1}))
    table = pd.concat([rates, *(rates.head(1).assign(regime=name) for name in NAMES)])
    (tmp_path / "rates.tex").write_text(rates_document(table))
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "rates.tex"], cwd=tmp_path, capture_output=True, input=b""
    )
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-1500:]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_the_tabular_fits_one_column_of_two(tmp_path):
    rates, regimes = (read_table(ROOT / f"results/reference/{name}.csv") for name in ("rates", "regimes"))
    regimes.loc[0, "label"] = "[50%] a_b & <c>"
    rates.loc[1, ["rate_verdict", "sparsity_verdict"]] = ["not applicable", "contradicted"]
    (tmp_path / "table.tex").write_text(rates_tabular(rates, regimes))
    (tmp_path / "paper.tex").write_text(
        r"\documentclass[twocolumn]{article}\begin{document}\begin{table}\centering\input{table}\end{table}"
        r"Text.\end{document}"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, capture_output=True, input=b""
    )
    assert (done.returncode, b"Overfull" in done.stdout) == (0, False), done.stdout.decode(errors="replace")


def test_names_stay_text():
    rates = experiment(name="50% $a_b$", sizes=[100], repetitions=2)["rates"]
    assert r"50{\%} {\$}a{\_}b{\$} &" in rates_document(rates)
