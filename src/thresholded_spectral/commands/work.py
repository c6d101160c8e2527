"""The names of work files. Each holds a key, a digest of all that decides it, so none is ever stale."""

import re
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from thresholded_spectral.commands.digests import code_digest, digest
from thresholded_spectral.commands.preflight import check_dataset, check_regime
from thresholded_spectral.config.datasets import Dataset
from thresholded_spectral.config.regimes import RegimeSettings
from thresholded_spectral.config.request import Request
from thresholded_spectral.simulation.batches import batches, size_groups


class WorkFiles:
    """`settings` holds the JSON files that jobs will read, and `checks` what must pass before one is new."""

    def __init__(self, request: Request, folder: Path) -> None:
        self.request, self.folder = request, folder
        self.settings: dict[Path, Any] = {}
        self.checks: dict[Path, Callable[[], object]] = {}

    def settings_file(self, value: Any) -> Path:
        return self._add(self.folder / f"settings/{digest(value)}.json", value)

    def regimes_file(self, regimes: list[RegimeSettings]) -> Path:
        for regime in regimes:
            self.regime_folder(regime)
        return self.settings_file([regime.as_json() for regime in regimes])

    def regime_folder(self, regime: RegimeSettings) -> Path:
        # Neither a label, the order of filters and tunings, nor later repetitions change a fit.
        core = regime.changed(repetitions=0, label=None).as_json()
        core |= {name: sorted(core[name], key=str) for name in ("filters", "tunings")}
        code = [code_digest(f"commands.simulate:{step}") for step in ("decompose", "generate", "fit")]
        folder = self.folder / f"fits/{_slug(regime.name)}/{digest(core, code)}"
        self.checks[self._add(folder / "settings.json", core)] = partial(check_regime, regime)
        return folder

    def eigensystems(self, regimes: list[RegimeSettings]) -> list[Path]:
        """One for each real kernel and number of points."""
        paths = []
        for regime in (regime for regime in regimes if regime.kernel):
            keys = regime.model_dump(mode="json", include={"kernel", "points"})
            folder = self.folder / f"kernels/{digest(keys, code_digest('commands.simulate:decompose'))}"
            paths.append(self._add(folder / "settings.json", keys).with_name("eigensystem.npz"))
        return list(dict.fromkeys(paths))

    @cached_property
    def fits(self) -> list[Path]:
        """`{batch}-{draws}.{round}.npz`, for each regime, batch of repetitions and group of sizes.

        Regimes that are fitted in one round share its temporary draws. A later round has its own, or
        Snakemake would fit again all that it had once fitted to them.
        """
        wanted: list[Path] = []
        found: dict[Path, Path] = {}
        for regime in self.request.regimes:
            folder = self.regime_folder(regime)
            found |= {folder / path.name.partition(".")[0]: path for path in sorted(folder.glob("[!.]*.npz"))}
            for sizes in size_groups(regime.sizes, regime.points):
                keys = regime.model_dump(include={"seed", "points", "noise_kind"}) | {"sizes": sizes}
                draws = digest(keys, code_digest("commands.simulate:generate"))
                self._add(self.folder / f"draws/{draws}/settings.json", keys)
                wanted += [
                    folder / f"{batch.start}-{batch.stop}-{draws}"
                    for batch in batches(regime.repetitions, regime.points)
                ]
        this_round = digest([path.parts[-2:] for path in wanted if path not in found])[:8]
        return [found.get(path, Path(f"{path}.{this_round}.npz")) for path in wanted]

    def dataset_folder(self, dataset: Dataset) -> Path:
        keys = self.request.describe(dataset) | {"seed": self.request.seed}
        folder = (
            self.folder / f"datasets/{_slug(dataset.name)}/{digest(keys, code_digest('commands.data:fit'))}"
        )
        settings = self._add(folder / "settings.json", keys | {"dataset": dataset.model_dump(mode="json")})
        self.checks[settings] = partial(check_dataset, dataset)
        return folder

    def _add(self, path: Path, value: Any) -> Path:
        self.settings[path] = value
        return path


def _slug(name: str) -> str:
    """A name as a folder, for logs and job lists. The key beside it is what tells regimes apart."""
    return re.sub(r"[^A-Za-z0-9_.-]", "_", name)[:60]
