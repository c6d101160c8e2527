"""What the audit measured, in sentences."""

from collections.abc import Iterator

import pandas as pd

from thresholded_spectral.analysis.slopes import decay_rate, window
from thresholded_spectral.analysis.wording import exponent, listing, number, rounded_up, span
from thresholded_spectral.config.tuning_names import PAPER, SHARP, UNTHRESHOLDED
from thresholded_spectral.figures.base.panels import where
from thresholded_spectral.figures.base.sheet import Tables
from thresholded_spectral.method.filters import get_filter


def audit_findings(tables: Tables, delta: float) -> dict[str, str]:
    return {
        "points": _points(tables["points"]),
        "gram": _gram(tables["gram"].dropna(subset="gram_error_rms")),
        "thresholding": _thresholding(tables["thresholding"].dropna(subset="error_ratio")),
        "tradeoff": _tradeoff(where(tables["tradeoff"], is_best=True)),
        "explicit_bound": _explicit_bound(tables["explicit_bound"]),
        "limits": _limits(where(tables["limits"], parameter=0)),
        "inequalities": _inequalities(tables["inequalities"], delta),
        "constants": _constants(tables["constants"]),
        "failing_region": _failing_region(where(tables["exponents"], fails_as_printed=True)),
        "exponents": _exponents(tables["exponents"].dropna(subset="exponent")),
        "counterexample": _counterexample(tables["counterexample"]),
    }


def _points(table: pd.DataFrame) -> str:
    exponents = table.groupby(["regime", "tuning"])["exponent"]
    return (
        f"As X goes from {table['points'].min():,} to {table['points'].max():,} points, "
        f"no exponent moves by more than {rounded_up((exponents.max() - exponents.min()).max())}."
    )


def _gram(table: pd.DataFrame) -> str:
    return (
        f"In {len(table)} comparisons at m = {span(table['m'])}, the errors of ordinary and exact samples "
        f"are at most {rounded_up(table['standard_errors_apart'].abs().max(), 1)} standard errors apart."
    )


def _thresholding(table: pd.DataFrame) -> str:
    if table.empty:
        return "Floating point resolves the classical algorithm at none of the audit's sizes."
    sharp, paper, classical = (where(table, tuning=each) for each in (SHARP, PAPER, UNTHRESHOLDED))
    exponents = listing(_exponent_pairs(sharp))
    return (
        f"With the sharp threshold, fits keep {span(sharp['nonzero_mean'])} features on average. "
        f"Dense Landweber keeps {span(classical['nonzero_mean'])}, all that a sample has on this X. "
        + (f"The error's exponent, against the dense fit's, is {exponents}. " if exponents else "")
        + f"With the paper's constant, the error is {span(paper['error_ratio'])} times the dense fit's."
    )


def _tradeoff(best: pd.DataFrame) -> str:
    errors, supports = (
        best.pivot(index="method", columns="target", values=each) for each in ("error_rms", "nonzero_mean")
    )
    gains = errors.loc["cut-off"] / errors

    def on(target: str) -> str:
        return (
            f"plain cut-off's error is {gains[target]['soft']:.2f} times the soft threshold's and "
            f"{gains[target]['hard']:.2f} times the hard one's, with {supports[target]['cut-off']:.0f} "
            f"features against {supports[target]['soft']:.0f} and {supports[target]['hard']:.0f}"
        )

    return (
        f"With each method at its best, on the default target {on('default')}. "
        f"On a target with four non-zero coefficients, {on('sparse')}."
    )


def _explicit_bound(table: pd.DataFrame) -> str:
    last = table.groupby("regime").tail(1)
    return (
        f"At the largest sizes (m = {span(last['m'])}), Theorem 4.1's explicit bound allows "
        f"{span(last['ratio'])} times the worst error of the zero function, and "
        f"{span(last['ratio_on_own_target'])} times its error on the regimes' own targets."
    )


def _exponent_pairs(table: pd.DataFrame) -> Iterator[str]:
    for name, rows in table.groupby("regime", sort=False):
        rows = rows[window(rows["m"].to_numpy(), rows["nonzero_mean"].to_numpy())]
        if len(rows) > 1:
            errors = (rows["error_rms"], rows["error_rms"] / rows["error_ratio"])
            own, classical = (float(decay_rate(rows["m"].to_numpy(), each.to_numpy())) for each in errors)
            yield f"{exponent(own)} against {exponent(classical)} on {name}"


def _limits(table: pd.DataFrame) -> str:
    distances = table.groupby("limit")["distance"].max()
    return (
        f"With γ = 0, the fit's relative distance from kernel ridge regression is at most "
        f"{number(distances['threshold to 0'])}. With the filter 1/t, its distance from the ℓ¹ scheme is at "
        f"most {number(distances['regularization to 0'])}."
    )


def _inequalities(table: pd.DataFrame, delta: float) -> str:
    if table.empty:
        return "Floating point resolves the proof's quantities at none of the audit's sizes."
    slack = table.groupby("statement")["slack"].median()
    violated = table[table["violation_share"] > 0]
    often = violated["statement"][violated["violation_share"] > delta]
    outcome = (
        f"No sample violates any of the {len(slack)} corrected inequalities."
        if violated.empty
        else f"Some samples violate {listing(violated['statement'])}; "
        f"more than a share δ violate {listing(often) or 'none of them'}."
    )
    return (
        f"{outcome} The tightest is {slack.idxmin()}, whose right side is typically "
        f"{number(slack.min())} times its left. The loosest is {slack.idxmax()}, "
        f"at {number(slack.max())} times."
    )


def _constants(table: pd.DataFrame) -> str:
    first = table.groupby("regime")["first_nonzero"].min()
    text = (
        f"In the audit's regimes, the paper's threshold is {span(table['looseness'])} times "
        "the least that keeps the samples sparse."
    )
    if first.notna().any():
        text += f" Its estimator first leaves zero at m = {span(first)}."
    if first.isna().any():
        text += f" On {listing(first.index[first.isna()])}, it is zero at every size that can be drawn."
    return text


def _failing_region(table: pd.DataFrame) -> str:
    ranges = [
        f"for {get_filter(name).label} at {decay} and r = {span(rows['r'])}"
        for (decay, name), rows in table.groupby(["decay", "filter"], sort=False)
    ]
    return f"On this map's grid, the printed claim is false {listing(ranges)}." if ranges else ""


def _exponents(table: pd.DataFrame) -> str:
    gaps = table[["exponent_predicted", "exponent_limit"]].sub(table["exponent"], axis=0).abs().max()
    return (
        f"The {len(table)} measured exponents are within {rounded_up(gaps['exponent_predicted'])} of the "
        f"diagonal model's at the same sizes, and within {rounded_up(gaps['exponent_limit'])} of its limit."
    )


def _counterexample(table: pd.DataFrame) -> str:
    least, last = (table.loc[place] for place in (table["floor_over_bound"].idxmin(), table["m"].idxmax()))
    closest = (table["error_least"] / table["floor"]).min()
    return (
        f"The least error of any repetition is {number(closest)} times the floor. "
        f"From m = {number(least['m'])} to {number(last['m'])}, the floor gains on the printed bound by a "
        f"factor of {number(last['floor_over_bound'] / least['floor_over_bound'])}."
    )
