"""The results in a few lines: the findings, and the table that ends a run."""

from collections.abc import Iterator

import pandas as pd

from thresholded_spectral.analysis.regression import PREDICTED_FROM
from thresholded_spectral.analysis.verdicts import CONTRADICTED, NOT_APPLICABLE
from thresholded_spectral.analysis.wording import (
    exponent,
    figure,
    listing,
    notes_text,
    numbered_reasons,
    plain_table,
    rounded_up,
    span,
)
from thresholded_spectral.method.filters import get_filter
from thresholded_spectral.theory.hypotheses import AS_PRINTED, MET, NOT_MET
from thresholded_spectral.theory.schedule import UNTHRESHOLDED

SUBJECTS = {"1.5": "polynomial decay", "1.7": "exponential decay", "4.1": "any decay", "4.2": "two exponents"}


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
            "exponent": "–".join(
                dict.fromkeys(exponent(value) for value in group["exponent"].agg(["min", "max"]))
            ),
            "hypotheses": hypotheses,
            "rate": rate,
            "sparsity": sparsity,
            "notes": notes,
        }
        for (regime, tuning, hypotheses, rate, sparsity, notes), group in groups
    )


def summary_text(rates: pd.DataFrame) -> str:
    return f"{plain_table(verdict_table(rates))}\n\n{notes_text(numbered_reasons(rates)[1])}\n"


def findings(rates: pd.DataFrame, curves: pd.DataFrame) -> list[tuple[str, str]]:
    """A heading and a few sentences for each finding. A run is one regime, filter and tuning."""
    thresholded = rates[rates["tuning"] != UNTHRESHOLDED]
    return [
        *_within_hypotheses(thresholded[thresholded["hypotheses"] == MET]),
        *_as_printed(thresholded[thresholded["hypotheses"] == AS_PRINTED]),
        *_controls(thresholded[thresholded["hypotheses"] == NOT_MET]),
        *_paper_constant(rates[rates["tuning"] == "paper"], curves.groupby("regime")["m"].min()),
        *_prediction(curves[curves["m"] >= PREDICTED_FROM]),
    ]


def _tally(verdicts: pd.Series) -> str:
    return listing(f"{word} in {count}" for word, count in verdicts.value_counts().items())


def _runs(rates: pd.DataFrame) -> str:
    return f"{len(rates)} run{'s' * (len(rates) != 1)}"


def _outcome(rates: pd.DataFrame) -> str:
    claimed = rates["rate_verdict"][rates["rate_verdict"] != NOT_APPLICABLE]
    rate = f"the rate is {_tally(claimed)}" if len(claimed) else "no rate is claimed"
    built_in = ((rates["tuning"] == "calibrated") & rates["reason"].str.contains("by construction")).sum()
    return f"{rate}; sparsity is {_tally(rates['sparsity_verdict'])}" + (
        f" (by construction in {built_in})." if built_in else "."
    )


def _within_hypotheses(rates: pd.DataFrame) -> Iterator[tuple[str, str]]:
    for theorem, own in rates.groupby("theorem"):
        heading = f"Theorem {theorem} ({SUBJECTS[theorem]})" + ("" if theorem == "1.7" else ", corrected")
        yield heading, f"Of {_runs(own)} within the hypotheses, {_outcome(own)}"


def _as_printed(rates: pd.DataFrame) -> Iterator[tuple[str, str]]:
    for theorem, own in rates.groupby("theorem"):
        text = f"Of {_runs(own)} within the printed hypotheses only, {_outcome(own)}"
        for row in own[own["rate_verdict"] == CONTRADICTED].head(1).itertuples():
            text += (
                f" On {row.regime} ({row.tuning}), {get_filter(row.filter).label} has exponent "
                f"{exponent(row.exponent)} against the claimed {exponent(row.theta)}."
            )
        yield f"Theorem {theorem} as printed", text


def _controls(rates: pd.DataFrame) -> Iterator[tuple[str, str]]:
    if len(rates):
        yield (
            "Controls",
            f"Of {_runs(rates)} outside the hypotheses, where failing is no fault, {_outcome(rates)}",
        )


def _paper_constant(rates: pd.DataFrame, smallest: pd.Series) -> Iterator[tuple[str, str]]:
    first = rates.groupby("regime")["first_nonzero"].min()
    sentences = []
    from_start = first.eq(smallest[first.index]).fillna(False)
    if (later := first[~from_start]).notna().any():
        sentences.append(f"Among the sizes run, its estimator first leaves zero at m = {span(later)}.")
    if from_start.any():
        sentences.append(
            f"Its estimator is non-zero from the first size on {listing(first.index[from_start])}."
        )
    if first.isna().any():
        sentences.append(f"Its estimator stays zero at every size on {listing(first.index[first.isna()])}.")
    if sentences:
        yield "The paper's constant", " ".join(sentences)


def _prediction(curves: pd.DataFrame) -> Iterator[tuple[str, str]]:
    if len(curves):
        ratios = curves["error_rms"] / curves["error_predicted"]
        gap = (ratios - 1).abs().max()
        closeness = f"within {rounded_up(100 * gap, 1)}% of" if gap < 0.5 else f"{span(ratios)} times"
        text = f"measured errors are {closeness} those that the diagonal model predicts"
        yield "Prediction", f"From m = {figure(PREDICTED_FROM)} on, {text}."
