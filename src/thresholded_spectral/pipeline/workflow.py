"""The plan as the Snakefile sees it: plain paths."""

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from thresholded_spectral.config.reader import load_config
from thresholded_spectral.errors import InputError
from thresholded_spectral.figures import get_figure
from thresholded_spectral.pipeline.jobs import MANIFESTS, Job
from thresholded_spectral.pipeline.ledger import prepare
from thresholded_spectral.pipeline.plan import Plan


class Files:
    def __init__(
        self, config_files: Iterable[Path], overrides: Mapping[str, Any], main_process: bool
    ) -> None:
        try:
            self.plan = Plan(load_config(config_files, overrides))
            if main_process:
                prepare(self.plan)
        except InputError as error:
            sys.exit(f"Error in the config: {error}")
        self.manifest_pattern = self.path(f"{MANIFESTS}/{{digest}}.json")

    def path(self, relative: str) -> str:
        return str(self.plan.folder / relative)

    def jobs(self, *functions: str) -> list[Job]:
        """The named jobs whose function in pipeline/steps begins with one of these."""
        return [
            job for job in self.plan.jobs.values() if job.name and job.step.function.startswith(functions)
        ]

    def outputs(self, *jobs: Job) -> list[str]:
        return [self.path(output) for job in jobs for output in job.outputs]

    def inputs(self, job: Job) -> list[str]:
        """The job's manifest first, then what it reads."""
        return [self.path(job.manifest), *self.outputs(*job.after)]

    def needed_by(self, wildcards: Any) -> list[str]:
        """What the job with this digest reads."""
        return self.outputs(*self.plan.jobs[wildcards.digest].after)

    def target(self, name: str) -> list[str]:
        return self.outputs(self.plan.provenance, *self.plan.targets[name])

    def log(self, name: str) -> str:
        return self.path(f"logs/{name}.log")

    @staticmethod
    def description(job: Job) -> dict[str, str]:
        """A plot job's title and caption, for `snakemake --report`."""
        figure = get_figure(job.settings["figure"])
        return {"title": figure.title, "caption": figure.caption, "category": figure.target.capitalize()}
