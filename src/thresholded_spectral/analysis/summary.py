"""The verdicts as short tables: one row a regime, and the fuller one that ends a run."""

import pandas as pd

from thresholded_spectral.analysis.wording import exponent, notes_text, numbered_reasons, plain_table
from thresholded_spectral.config.tuning_names import PAPER, SHARP
from thresholded_spectral.method.filters import get_filter
from thresholded_spectral.theory.reasons import OWN_CLAIM


def overview(rates: pd.DataFrame, regimes: pd.DataFrame) -> pd.DataFrame:
    """Each regime's first filter, under `sharp` and each own claim, or else under its first tuning."""
    labels, rows = regimes.set_index("regime")["label"], []
    for regime, own in rates.groupby("regime", sort=False):
        own = own[own["filter"] == own["filter"].iloc[0]]
        shown = own[(own["tuning"] == SHARP) | (own["hypotheses"] == OWN_CLAIM)]
        as_stated = own["rate_verdict"][own["tuning"] == PAPER]
        rows += [
            {
                "regime": labels[regime] + ("" if row.tuning == SHARP else f" ({row.tuning})"),
                "θ": exponent(row.theta),
                "worst-case exponent": exponent(row.worst_exponent),
                "rate": row.rate_verdict,
                "sparsity": row.sparsity_verdict,
                "rate with the paper's constant": next(iter(as_stated), None),
            }
            for row in (shown if len(shown) else own.head(1)).itertuples()
        ]
    return pd.DataFrame(rows).dropna(axis="columns", how="all").fillna("–")


def verdict_table(rates: pd.DataFrame) -> pd.DataFrame:
    """Filters that fare alike share a row. The `notes` are those of `numbered_reasons`."""
    keys = ["regime", "tuning", "hypotheses", "rate_verdict", "sparsity_verdict", "notes"]
    groups = rates.assign(notes=numbered_reasons(rates)[0]).groupby(keys, sort=False)
    return pd.DataFrame(
        {
            "regime": regime,
            "tuning": tuning,
            "filters": ", ".join(get_filter(name).label for name in group["filter"]),
            "θ": exponent(group["theta"].iloc[0]),
            "worst exponent": "–".join(
                dict.fromkeys(map(exponent, group["worst_exponent"].agg(["min", "max"])))
            ),
            "hypotheses": hypotheses,
            "rate": rate,
            "sparsity": sparsity,
            "notes": notes,
        }
        for (regime, tuning, hypotheses, rate, sparsity, notes), group in groups
    )


def summary_text(rates: pd.DataFrame, controls: pd.DataFrame) -> str:
    parts = [plain_table(verdict_table(rates)), notes_text(numbered_reasons(rates)[1])]
    if len(controls):
        parts.append(
            f"Controls: the test caught {controls['caught'].sum()} of {len(controls)} planted false claims."
        )
    return "\n\n".join(parts) + "\n"
