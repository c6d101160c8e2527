"""The results in sentences: the plain answer, and then each finding with its counts."""

from collections.abc import Iterator

import pandas as pd

from thresholded_spectral.analysis.slopes import PREDICTED_FROM
from thresholded_spectral.analysis.wording import exponent, listing, number, rounded_up, span
from thresholded_spectral.config.tuning_names import PAPER, SHARP, UNTHRESHOLDED
from thresholded_spectral.method.filters import get_filter
from thresholded_spectral.theory.reasons import (
    AS_PRINTED,
    CONSISTENT,
    CONTRADICTED,
    MET,
    NOT_APPLICABLE,
    NOT_MET,
    OWN_CLAIM,
    Reason,
)

SUBJECTS = {"1.5": "polynomial decay", "1.7": "exponential decay", "4.1": "any decay", "4.2": "two exponents"}
CLAIMS = {
    "rate_verdict": "the error on the worst target falls as fast as claimed",
    "sparsity_verdict": "the fits are as sparse as claimed",
}
STRENGTHS = {
    PAPER: "as stated, with the paper's constant",
    SHARP: "without its logarithm: the stronger claim",
}


def answer(rates: pd.DataFrame, controls: pd.DataFrame) -> list[str]:
    """A few sentences that need no notation."""
    sentences, within = [], rates[rates["hypotheses"] == MET]
    if len(within):
        tuning = SHARP if SHARP in set(within["tuning"]) else within["tuning"].iloc[0]
        tested = within[within["tuning"] == tuning]
        # Claims that fare alike share a sentence.
        claims: dict[tuple[int, int, int], list[str]] = {}
        for column, claim in CLAIMS.items():
            words = tested[tested[column] != NOT_APPLICABLE].groupby("regime")[column].agg(set)
            if len(words):
                counts = (
                    len(words),
                    sum(each == {CONSISTENT} for each in words),
                    sum(CONTRADICTED in each for each in words),
                )
                claims.setdefault(counts, []).append(claim)
        sentences += [_in_regimes(*counts, ", and ".join(own)) for counts, own in claims.items()]
        if tuning == SHARP:
            sentences.append(
                "This test is stricter than the theorems: it drops the logarithms that pad their bounds."
            )
    broken = rates[(rates["hypotheses"] == AS_PRINTED) & (rates["rate_verdict"] == CONTRADICTED)]
    if len(broken):
        names = (
            "ridge regression (Tikhonov)" if name == "tikhonov" else get_filter(name).label
            for name in broken["filter"]
        )
        sentences.append(
            f"On smooth targets the error falls too slowly with {listing(names)}, which the paper admits."
        )
    own = rates[(rates["hypotheses"] == OWN_CLAIM) & (rates["rate_verdict"] != NOT_APPLICABLE)]
    for name, runs in own.groupby("tuning", sort=False):
        tally = listing(f"{word} in {count}" for word, count in runs["rate_verdict"].value_counts().items())
        sentences.append(f"The rate claimed by “{name}” is {tally} of {len(runs)}.")
    if len(controls):
        caught = controls["caught"].sum()
        sentences.append(
            f"The test can fail: it caught {caught} of {len(controls)} false claims that we planted."
        )
    return sentences


def _in_regimes(total: int, holds: int, fails: int, claim: str) -> str:
    if holds == total:
        settings = "the one setting" if total == 1 else f"all {total} settings"
        return f"In {settings} within the hypotheses, {claim}."
    return (
        f"In {holds} of {total} settings within the hypotheses, {claim}; "
        f"that is contradicted in {fails}, and undecided in {total - holds - fails}."
    )


def findings(rates: pd.DataFrame, curves: pd.DataFrame) -> list[tuple[str, str]]:
    """Headings with their sentences. A result is a regime, a tuning and the filters that coincide."""
    results = rates[(rates["filter"] == rates["coincides_with"]) & (rates["tuning"] != UNTHRESHOLDED)]
    return [
        *_within_hypotheses(results[results["hypotheses"] == MET]),
        *_as_printed(results[results["hypotheses"] == AS_PRINTED]),
        *_outside_hypotheses(results[results["hypotheses"] == NOT_MET]),
        *_own_claims(results[results["hypotheses"] == OWN_CLAIM]),
        *_paper_constant(rates[rates["tuning"] == PAPER], curves.groupby("regime")["m"].min()),
        *_prediction(curves[curves["m"] >= PREDICTED_FROM], rates),
    ]


def _outcome(results: pd.DataFrame) -> str:
    parts = []
    for column, subject in (("rate_verdict", "the rate"), ("sparsity_verdict", "sparsity")):
        counts = results[column][results[column] != NOT_APPLICABLE].value_counts()
        tally = listing(f"{word} in {count}" for word, count in counts.items())
        parts.append(f"{subject} is {tally or 'not claimed'}")
    built_in = sum(Reason.SPARSE_BY_CONSTRUCTION.code in codes.split() for codes in results["reason_codes"])
    caveat = f" (by construction in {built_in})" if built_in else ""
    return f"Of {len(results)} result{'s' * (len(results) != 1)}, {'; '.join(parts)}{caveat}."


def _within_hypotheses(results: pd.DataFrame) -> Iterator[tuple[str, str]]:
    for (theorem, tuning), own in results.groupby(["theorem", "tuning"]):
        subject = SUBJECTS[theorem] + ("" if theorem == "1.7" else ", corrected")
        yield (
            f"Theorem {theorem} ({subject}), {STRENGTHS.get(tuning, f'with the tuning {tuning}')}",
            _outcome(own),
        )


def _as_printed(results: pd.DataFrame) -> Iterator[tuple[str, str]]:
    for (theorem, tuning), own in results.groupby(["theorem", "tuning"]):
        text = _outcome(own)
        for row in own[own["rate_verdict"] == CONTRADICTED].head(1).itertuples():
            text += (
                f" On {row.regime}, {get_filter(row.filter).label} has the worst-case exponent "
                f"{exponent(row.worst_exponent)} against the claimed {exponent(row.theta)}."
            )
        if any(Reason.FAR_RISES.code in codes.split() for codes in own["reason_codes"]):
            text += " The bound breaks on the far curve, beyond the sizes that can be drawn."
        yield f"Filters that only the printed Theorem {theorem} admits, with the tuning {tuning}", text


def _outside_hypotheses(results: pd.DataFrame) -> Iterator[tuple[str, str]]:
    if len(results):
        yield "Outside the hypotheses, where failing is no fault", _outcome(results)


def _own_claims(results: pd.DataFrame) -> Iterator[tuple[str, str]]:
    for tuning, own in results.groupby("tuning", sort=False):
        yield f"The own claim {tuning}", _outcome(own)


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


def _prediction(curves: pd.DataFrame, rates: pd.DataFrame) -> Iterator[tuple[str, str]]:
    if len(curves):
        own = _closeness(curves["error_rms"] / curves["error_predicted"])
        text = f"From m = {number(PREDICTED_FROM)} on, measured errors are {own} the predicted ones."
        windows = curves.merge(rates.dropna(subset="worst_window_from"), on=["regime", "filter", "tuning"])
        if len(inside := windows[windows["m"] >= windows["worst_window_from"]]):
            worst = _closeness(inside["worst_error_rms"] / inside["worst_error_predicted"])
            text += f" On the least favourable target, in the window, they are {worst} them."
        yield "Prediction", text


def _closeness(ratios: pd.Series) -> str:
    gap = (ratios - 1).abs().max()
    return f"within {rounded_up(100 * gap, 1)}% of" if gap < 0.5 else f"{span(ratios)} times"
