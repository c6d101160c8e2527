"""A job, and its manifest: the file that tells a process what to do."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from thresholded_spectral.pipeline.digests import code_digest, digest

MANIFESTS = "work/manifests"
RECEIPTS = "work/receipts"


class Step(NamedTuple):
    """A function of pipeline/steps as `module.function`, and the code and libraries it relies on."""

    function: str
    code: tuple[str, ...]
    libraries: tuple[str, ...]

    @property
    def entries(self) -> tuple[str, ...]:
        return (*self.code, f"pipeline/steps/{self.function.split('.')[0]}")

    @property
    def digest(self) -> str:
        return digest(self.function, code_digest(self.entries, self.libraries))


@dataclass(frozen=True, eq=False)
class Job:
    """Paths are relative to the output folder.

    A job without a `name` has `{digest}` in its outputs, so they can never be stale. A job with one writes
    to fixed paths, and leaves a receipt that says which digest they hold.
    """

    step: Step
    settings: dict[str, Any]
    patterns: Sequence[str]
    after: Sequence["Job"] = ()
    name: str = ""

    @cached_property
    def digest(self) -> str:
        return digest(self.step.digest, self.settings, self.patterns, [job.digest for job in self.after])

    @property
    def outputs(self) -> list[str]:
        return [pattern.replace("{digest}", self.digest) for pattern in self.patterns]

    @property
    def manifest(self) -> str:
        return f"{MANIFESTS}/{self.digest}.json"

    def describe(self) -> dict[str, Any]:
        return {
            "step": self.step.function,
            "name": self.name,
            "settings": self.settings,
            "outputs": self.outputs,
        }


class Task(NamedTuple):
    """What a step is given. It writes to `outputs`, which take their names once all are whole."""

    folder: Path
    settings: dict[str, Any]
    outputs: dict[str, Path]

    @property
    def output(self) -> Path:
        (path,) = self.outputs.values()
        return path


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_json(value: Any, path: Path) -> None:
    partial = _partial(path)
    partial.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    partial.replace(path)


def run_job(manifest: Path) -> None:
    description, folder = read_json(manifest), manifest.parents[2]
    receipt = folder / RECEIPTS / f"{description['name']}.json"
    if description["name"]:
        write_json({"digest": None, "outputs": description["outputs"]}, receipt)
    module, function = description["step"].split(".")
    partials = {output: _partial(folder / output) for output in description["outputs"]}
    step = getattr(import_module(f"thresholded_spectral.pipeline.steps.{module}"), function)
    step(Task(folder, description["settings"], partials))
    for output, partial in partials.items():
        partial.replace(folder / output)
    if description["name"]:
        write_json({"digest": manifest.stem, "outputs": description["outputs"]}, receipt)


def _partial(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".partial-{path.name}")
