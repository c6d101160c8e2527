"""The workflow as a module of another, which drops its hooks."""

import json
import re

import pytest
from support import EXPONENTIAL, POLYNOMIAL, ROOT

SMALL = {"audit": False, "repetitions": 3, "sizes": [1e3, 1e6], "figures": {"formats": "png"}}


@pytest.fixture
def importer(clone):
    (snakefile,) = re.findall(r"(?ms)^```snakemake\n(.*?)^```", (ROOT / "docs/running.md").read_text())
    (clone.folder / "Snakefile").write_text(snakefile.replace("thresholded-spectral/", ""))
    return clone


def configure(importer, **values):
    (importer.folder / "config.yaml").write_text(json.dumps(SMALL | {"samples": ["its", "own"]} | values))


def test_it_runs_the_importer_s_config_and_leaves_nothing_stale(importer):
    configure(importer, regimes=[EXPONENTIAL])
    importer.snakemake()
    assert set(importer.table("rates")["regime"]) == {"exp"}
    assert (importer.folder / "results/figures/sparsity-theorem-1.7.png").exists()
    assert importer.pending() == {}

    configure(importer, regimes=[POLYNOMIAL])
    importer.snakemake("spectral_tables")
    assert set(importer.table("rates")["regime"]) == {"poly"}
    assert not [*importer.folder.glob("results/figures/*"), *importer.folder.glob("results/*.html")]

    assert "in quotes" in importer.snakemake("--config", "results=2024_01", status=1)
    configure(importer, regmes=[POLYNOMIAL])
    assert "Did you mean 'regimes'" in importer.snakemake(status=1)


def test_a_prefix_moves_the_whole_folder(importer):
    snakefile = importer.folder / "Snakefile"
    snakefile.write_text(snakefile.read_text().replace("    config:", "    prefix: 'mine'\n    config:"))
    configure(importer, regimes=[POLYNOMIAL])
    importer.snakemake("spectral_tables")
    assert set(importer.table("rates", "mine/results")["regime"]) == {"poly"}
    assert not (importer.folder / "results").exists()
