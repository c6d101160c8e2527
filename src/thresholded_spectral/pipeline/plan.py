"""Every job that a config asks for."""

import re
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from thresholded_spectral.config import Config, Dataset, RegimeSettings
from thresholded_spectral.figures import figure_names, get_figure
from thresholded_spectral.pipeline import stages
from thresholded_spectral.pipeline.digests import digest, file_digest
from thresholded_spectral.pipeline.jobs import Job
from thresholded_spectral.studies.audit import STUDIES
from thresholded_spectral.studies.published import REPETITIONS

# A job's share of repetitions × points, which bounds its time and its temporary draws.
BATCH_POINTS = 100 * 4096
BATCH_LIMITS = (4, 100)
PUBLISHED_BATCH_SIZE = 25
EXPERIMENT_FILES = ("curves.csv", "rates.csv", "regimes.csv", "repetitions.csv", "rates.tex", "summary.txt")
DATASET_TABLES = ("datasets", "dataset_spectra")


def slug(name: str) -> str:
    """A name as a folder, for logs and job lists. The digest beside it is what tells regimes apart."""
    return re.sub(r"[^A-Za-z0-9_.-]", "_", name)[:60]


def batches(repetitions: int, size: int) -> list[tuple[int, int]]:
    return [(start, min(start + size, repetitions)) for start in range(0, repetitions, size)]


def _csv(tables: Iterable[str]) -> list[str]:
    return [f"{table}.csv" for table in tables]


class Plan:
    """`jobs` holds each job by its digest, and `targets` the jobs of each of the workflow's targets."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.folder = Path(config.results)
        self.jobs: dict[str, Job] = {}
        self.targets: dict[str, list[Job]] = {
            name: [] for name in ("experiment", "audit", "published", "datasets")
        }
        # What must be checked before any job runs, each by the file whose presence says that it was.
        self.regime_files: dict[str, RegimeSettings] = {}
        self.dataset_manifests: dict[str, Dataset] = {}

        self.provenance = self._add(
            Job(stages.RECORD, self._settings(), ["provenance.json"], name="provenance")
        )
        if config.regimes:
            self._add_experiment()
        if config.audit:
            self._add_audit()
        if config.datasets:
            self._add_datasets()
        self._add_published()
        self._add_figures()
        self.report = self._add_report()

    def _add(self, job: Job, target: str = "") -> Job:
        if target:
            self.targets[target].append(job)
        return self.jobs.setdefault(job.digest, job)

    def _settings(self) -> dict[str, Any]:
        config = self.config
        return {
            "seed": config.seed,
            "delta": config.delta,
            "regimes": [regime.as_json() for regime in config.experiment_regimes],
            "audit": [regime.as_json() for regime in config.audit_regimes],
            "datasets": [self._dataset_settings(dataset) for dataset in config.datasets],
            "figures": config.figures.model_dump(mode="json"),
        }

    def _refer(self, regime: RegimeSettings) -> tuple[dict[str, Any], list[Job]]:
        """How a manifest names a regime, and the job that decomposes its kernel, if it has one."""
        # Neither the order of filters and tunings nor later repetitions change a fit.
        core = regime.changed(
            repetitions=0, filters=tuple(sorted(regime.filters)), tunings=tuple(sorted(regime.tunings))
        )
        path = f"work/regimes/{digest(core.as_json(), stages.FIT.digest)}.json"
        self.regime_files[path] = core
        if not regime.kernel:
            return {"file": path}, []
        settings = {"kernel": regime.kernel.model_dump(), "points": regime.points}
        kernel = self._add(Job(stages.DECOMPOSE, settings, ["work/kernels/{digest}.npz"]))
        return {"file": path, "kernel": kernel.outputs[0]}, [kernel]

    @staticmethod
    def _in_full(reference: dict[str, Any], regime: RegimeSettings) -> dict[str, Any]:
        return reference | {"changes": regime.model_dump(include={"repetitions", "filters", "tunings"})}

    def _add_experiment(self) -> None:
        entries, needed = [], []
        for regime in self.config.experiment_regimes:
            reference, kernel = self._refer(regime)
            size = min(max(BATCH_POINTS // regime.points, BATCH_LIMITS[0]), BATCH_LIMITS[1])
            fits = [
                self._add_fit(slug(regime.name), reference, kernel, batch)
                for batch in batches(regime.repetitions, size)
            ]
            entries.append(
                {"regime": self._in_full(reference, regime), "fits": [fit.outputs[0] for fit in fits]}
            )
            needed += [*kernel, *fits]
        self._add(
            Job(stages.ANALYSE, {"regimes": entries}, EXPERIMENT_FILES, needed, "analyse"), "experiment"
        )

        first = self.config.experiment_regimes[0]
        reference, kernel = self._refer(first)
        settings = {"regime": self._in_full(reference, first)}
        tables = _csv(["example_fits", "example_coefficients"])
        self._add(Job(stages.EXAMPLE, settings, tables, kernel, "example"), "experiment")

    def _add_fit(
        self, folder: str, reference: dict[str, Any], kernel: list[Job], batch: tuple[int, int]
    ) -> Job:
        settings = {"regime": reference, "repetitions": batch}
        draws = self._add(Job(stages.GENERATE, settings, [f"work/draws/{folder}/{{digest}}.npy"], kernel))
        settings = settings | {"draws": draws.outputs[0]}
        return self._add(Job(stages.FIT, settings, [f"work/fits/{folder}/{{digest}}.npy"], [*kernel, draws]))

    def _add_audit(self) -> None:
        regimes = [self._in_full(self._refer(regime)[0], regime) for regime in self.config.audit_regimes]
        for study, tables in STUDIES.items():
            settings = {"study": study, "regimes": regimes}
            self._add(Job(stages.audit_step(study), settings, _csv(tables), name=f"audit_{study}"), "audit")

    def _add_published(self) -> None:
        parts = []
        for batch in batches(REPETITIONS, PUBLISHED_BATCH_SIZE):
            settings = {"seed": self.config.seed, "repetitions": batch}
            parts.append(self._add(Job(stages.PUBLISHED_BATCH, settings, ["work/published/{digest}.csv"])))
        paths = {"batches": [part.outputs[0] for part in parts]}
        self._add(Job(stages.PUBLISHED, paths, ["published.csv"], parts, "published_table"), "published")

    def _dataset_settings(self, dataset: Dataset) -> dict[str, Any]:
        path = Path(dataset.path).expanduser()
        content = file_digest(path) if path.is_file() else None
        return {"dataset": dataset.model_dump(mode="json"), "sha256": content, "filters": self.config.filters}

    def _add_datasets(self) -> None:
        fits = []
        for dataset in self.config.datasets:
            outputs = _csv(
                f"work/datasets/{slug(dataset.name)}/{{digest}}/{table}" for table in DATASET_TABLES
            )
            settings = self._dataset_settings(dataset) | {"seed": self.config.seed}
            fits.append(self._add(Job(stages.DATASET, settings, outputs)))
            self.dataset_manifests[fits[-1].manifest] = dataset
        parts = {"parts": [fit.outputs for fit in fits]}
        self._add(Job(stages.JOIN, parts, _csv(DATASET_TABLES), fits, "join_datasets"), "datasets")

    def _add_figures(self) -> None:
        makers = {output: job for jobs in self.targets.values() for job in jobs for output in job.outputs}
        style = self.config.figures
        for name in figure_names():
            figure = get_figure(name)
            if all(table in makers for table in _csv(figure.tables)) and (
                sheets := figure.sheets(self.config)
            ):
                settings = {"figure": name, "sheets": list(map(asdict, sheets)), "width": style.width}
                # The report embeds a PNG of each sheet, whatever formats were asked for.
                files = [
                    f"{'' if suffix in style.formats else 'work/'}figures/{sheet.stem}.{suffix}"
                    for sheet in sheets
                    for suffix in dict.fromkeys([*style.formats, "png"])
                ]
                after = list(dict.fromkeys(makers[table] for table in _csv(figure.tables)))
                self._add(Job(stages.plot_step(name), settings, files, after, f"plot_{name}"), figure.target)

    def _add_report(self) -> Job:
        shown = [job for target in ("experiment", "audit", "datasets") for job in self.targets[target]]
        settings = {
            "tables": [output for job in shown for output in job.outputs if output.endswith(".csv")],
            "figures": {
                job.settings["figure"]: [output for output in job.outputs if output.endswith(".png")]
                for job in shown
                if "figure" in job.settings
            },
        }
        return self._add(
            Job(stages.REPORT, settings, ["report.html"], [self.provenance, *shown], "write_report")
        )
