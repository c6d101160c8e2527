"""Record what made the results."""

import platform

from thresholded_spectral.pipeline.digests import library_version
from thresholded_spectral.pipeline.jobs import Task, write_json
from thresholded_spectral.pipeline.stages import LIBRARIES


def provenance(task: Task) -> None:
    versions = {name: library_version(name) for name in ("thresholded-spectral", *LIBRARIES)}
    write_json({"versions": {"python": platform.python_version(), **versions}, **task.settings}, task.output)
