"""The audit's rules. Each function imports its own study, so an edit to one reruns no other."""

from pathlib import Path

from thresholded_spectral.analysis.storage import write_table
from thresholded_spectral.commands.regimes import load_schedules
from thresholded_spectral.commands.runner import Output, main


def points(*, regimes: Path, table: Output) -> None:
    """Exponents as the finite X grows."""
    from thresholded_spectral.studies.audit.points import run

    write_table(run(list(load_schedules(regimes)))["points"], table)


def gram(*, regimes: Path, table: Output) -> None:
    """Ordinary samples beside exact ones."""
    from thresholded_spectral.studies.audit.gram import run

    write_table(run(list(load_schedules(regimes)))["gram"], table)


def whole_spectra(
    *, regimes: Path, thresholding: Output, inequalities: Output, constants: Output, bounds: Output
) -> None:
    """The fit with and without its threshold, each step of the proof, and how loose the constants are."""
    from thresholded_spectral.studies.audit.whole_spectra import run

    tables = run(list(load_schedules(regimes)))
    write_table(tables["thresholding"], thresholding)
    write_table(tables["inequalities"], inequalities)
    write_table(tables["constants"], constants)
    write_table(tables["explicit_bound"], bounds)


def tradeoff(*, regimes: Path, table: Output) -> None:
    """Error against support for soft and hard thresholding and plain cut-off, each at its best."""
    from thresholded_spectral.studies.audit.tradeoff import run

    write_table(run(list(load_schedules(regimes)))["tradeoff"], table)


def limits(*, regimes: Path, table: Output) -> None:
    """The two limits of Remark 1.4."""
    from thresholded_spectral.studies.audit.limits import run

    write_table(run(list(load_schedules(regimes)))["limits"], table)


def exponents(*, regimes: Path, table: Output) -> None:
    """Claimed, derived and measured exponents against r."""
    from thresholded_spectral.studies.audit.exponents import run

    write_table(run(list(load_schedules(regimes)))["exponents"], table)


def counterexample(*, regimes: Path, table: Output) -> None:
    """The counterexample to Theorem 1.5 as printed."""
    from thresholded_spectral.studies.audit.counterexample import run

    write_table(run(list(load_schedules(regimes)))["counterexample"], table)


def corrections(*, regimes: Path, table: Output) -> None:
    """Printed forms beside the corrected ones."""
    from thresholded_spectral.studies.audit.corrections import run

    write_table(run(list(load_schedules(regimes)))["corrections"], table)


if __name__ == "__main__":
    main(points, gram, whole_spectra, tradeoff, limits, exponents, counterexample, corrections)
