import shutil
import subprocess

import pandas as pd
import pytest
from support import schedule_for

from thresholded_spectral.analysis.latex import rates_document
from thresholded_spectral.analysis.tables import run_experiment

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
    rates = pd.concat(run_experiment(schedule_for(**(regime | each)))["rates"] for each in ({}, {"r": 1}))
    table = pd.concat([rates, *(rates.head(1).assign(regime=name) for name in NAMES)])
    (tmp_path / "rates.tex").write_text(rates_document(table))
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "rates.tex"], cwd=tmp_path, capture_output=True, input=b""
    )
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-1500:]


def test_names_stay_text():
    rates = run_experiment(schedule_for(name="50% $a_b$", sizes=[100], repetitions=2))["rates"]
    assert r"50{\%} {\$}a{\_}b{\$} &" in rates_document(rates)
