"""The plan against the output folder: what to check and write before jobs run, and what has gone stale."""

import time
from typing import Any

from thresholded_spectral.errors import InputError
from thresholded_spectral.pipeline.jobs import RECEIPTS, read_json, write_json
from thresholded_spectral.pipeline.plan import Plan


def prepare(plan: Plan) -> None:
    """Refuse what cannot run, then write the manifests. It removes nothing, as this may be a dry run."""
    folder = plan.folder
    regimes = {path: regime for path, regime in plan.regime_files.items() if not (folder / path).exists()}
    datasets = [dataset for path, dataset in plan.dataset_manifests.items() if not (folder / path).exists()]
    # Imported only for new settings, so that a run with nothing to do starts quickly.
    for regime in regimes.values():
        from thresholded_spectral.model.regime import Regime
        from thresholded_spectral.theory.schedule import Schedule

        Schedule(Regime(regime)).check_runnable()
    for dataset in datasets:
        from thresholded_spectral.studies.datasets.table import read_dataset

        read_dataset(dataset)

    receipts = _receipts(plan)
    try:
        for path, regime in regimes.items():
            write_json(regime.as_json(), folder / path)
        for job in plan.jobs.values():
            manifest = folder / job.manifest
            if not manifest.exists():
                write_json(job.describe(), manifest)
            elif job.name and receipts.get(job.name, {}).get("digest") != job.digest:
                # The outputs hold other settings. Snakemake overlooks a newer input with the same checksum.
                write_json(job.describe() | {"asked_at": time.time_ns()}, manifest)
    except OSError as error:
        raise InputError(
            f"key 'results': {error.filename}: {error.strerror}. Name a writable folder."
        ) from None


def remove_stale(plan: Plan) -> None:
    """Remove outputs of other settings, such as a removed regime's figures. Fits stay, to be used again."""
    for name, receipt in _receipts(plan).items():
        if receipt["digest"] not in plan.jobs:
            for output in receipt["outputs"]:
                (plan.folder / output).unlink(missing_ok=True)
            (plan.folder / RECEIPTS / f"{name}.json").unlink()


def closing_message(plan: Plan) -> str:
    places = {
        "Verdicts in full": "rates.csv",
        "Data sets": "datasets.csv",
        "Published table": "published.csv",
        "Figures": "figures",
        "Report": "report.html",
    }
    summary = plan.folder / "summary.txt"
    lines = [summary.read_text(encoding="utf-8")] if summary.exists() else []
    lines += [
        f"{label}: {plan.folder / path}" for label, path in places.items() if (plan.folder / path).exists()
    ]
    return "\n".join(["", *lines, ""])


def _receipts(plan: Plan) -> dict[str, dict[str, Any]]:
    return {path.stem: read_json(path) for path in (plan.folder / RECEIPTS).glob("[!.]*.json")}
