"""The rates as a LaTeX document of one table."""

import pandas as pd
from pylatexenc.latexencode import unicode_to_latex

from thresholded_spectral.analysis.wording import exponent, numbered_reasons
from thresholded_spectral.method.filters import get_filter

HEAD = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[landscape,margin=1.5cm]{geometry}
\usepackage{array,booktabs,longtable}
\begin{document}
% In a paper, copy the group below, and load array, booktabs and longtable.
{\footnotesize\setlength{\tabcolsep}{4pt}
\begin{longtable}{>{\raggedright}p{3.2cm}llllrrcrlll}
\caption{Measured exponents of the $L^2$ error against the claimed $\theta$.}\\
\toprule
regime & filter & tuning & theorem & hypotheses & $\theta$ & exponent & interval & predicted & rate & sparsity
  & notes \\
\midrule
\endfirsthead
\midrule
\endhead"""
SYMBOLS = {"₁": "$_1$", "₂": "$_2$", "−": "$-$"}


def escape(text: str) -> str:
    """Text that pdfLaTeX prints as it stands. Scripts that need other fonts appear as code points."""
    pieces = []
    for letter in text.replace("ν_g", "ν\0"):
        if letter == "\0":
            pieces.append("$_g$")
        elif letter in SYMBOLS:
            pieces.append(SYMBOLS[letter])
        elif letter < "\u0100" or "α" <= letter <= "ω" or letter in "≤–łőűšžčřěğşıćńśźż":
            pieces.append(unicode_to_latex(letter, replacement_latex_protection="braces-all"))
        else:
            pieces.append(f"[U+{ord(letter):04X}]")
    return "".join(pieces).replace("--", "-{}-")


def rates_document(rates: pd.DataFrame) -> str:
    numbers, notes = numbered_reasons(rates)
    lines = [HEAD]
    for row, own_notes in zip(rates.itertuples(), numbers, strict=True):
        interval = (
            "–" if pd.isna(row.exponent) else f"[{exponent(row.exponent_low)}, {exponent(row.exponent_high)}]"
        )
        cells = (
            *(row.regime, get_filter(row.filter).label, row.tuning, row.theorem, row.hypotheses),
            *(exponent(row.theta), exponent(row.exponent), interval, exponent(row.exponent_predicted)),
            *(row.rate_verdict, row.sparsity_verdict, own_notes),
        )
        # The braces keep a name's leading [ or * from the \\ before it.
        lines.append("{}" + " & ".join(map(escape, cells)) + r" \\")
    lines += [r"\bottomrule", r"\end{longtable}", r"\begin{enumerate}"]
    lines += [rf"\item {escape(note)}" for note in notes]
    return "\n".join([*lines, r"\end{enumerate}}", r"\end{document}", ""])
