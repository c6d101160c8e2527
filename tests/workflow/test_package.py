import os
import re
import subprocess
import sys
import zipfile

import pytest
from support import ROOT

from thresholded_spectral.figures import figure_names
from thresholded_spectral.pipeline import stages
from thresholded_spectral.pipeline.digests import PACKAGE, code_files
from thresholded_spectral.pipeline.jobs import Step
from thresholded_spectral.studies.audit import STUDIES

LAYERS = ["arrays", "errors", "method", "config", "estimators", "model", "theory", "simulation", "analysis"]
LAYERS += ["studies", "figures", "pipeline", "cli", "__main__"]


def imports(path):
    return set(re.findall(r"^\s*from thresholded_spectral\.([\w.]+) import", path.read_text(), re.MULTILINE))


def test_the_wheel_runs_in_an_empty_folder(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    folder = tmp_path / "empty folder"
    folder.mkdir()

    def command(*arguments):
        line = [sys.executable, "-m", "thresholded_spectral", *arguments]
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        return subprocess.run(line, cwd=folder, env=environment, capture_output=True, text=True)

    assert "poly-a2-r1" in command("run", "--dry-run").stdout
    (tmp_path / "site/thresholded_spectral/bundle/config/config.yaml").write_text("# from the wheel")
    assert command("init").returncode == 0
    assert (folder / "config/config.yaml").read_text() == "# from the wheel"
    regime = "{name: mine, decay: exponential, beta: 3, r: 1, sizes: [1e4, 1e8], repetitions: 3}"
    (folder / "config/config.yaml").write_text(f"audit: false\nregimes: {regime}")
    assert "exists already" in command("init").stderr
    assert "mine" in command("preview").stdout
    assert command("run", "--cores", "2").returncode == 0
    assert "mine" in (folder / "results/report.html").read_text()


def test_each_layer_imports_only_those_before_it():
    for place, layer in enumerate(LAYERS):
        for path in code_files(layer):
            assert {name.split(".")[0] for name in imports(path)} <= set(LAYERS[: place + 1]), path
            assert not re.search(r"^\s*(from|import) snakemake", path.read_text(), re.MULTILINE)


STEPS = [step for step in vars(stages).values() if isinstance(step, Step)]
STEPS += [*map(stages.audit_step, STUDIES), *map(stages.plot_step, figure_names())]


@pytest.mark.parametrize("step", STEPS, ids=lambda step: "-".join([step.function, *step.code[-1:]]))
def test_a_step_s_digest_covers_the_code_that_it_uses(step):
    covered = {path for entry in step.code for path in code_files(entry)}
    used = {name for path in covered for name in imports(path)}
    # The config reaches a job as resolved settings, and jobs.py only passes them on.
    used = {name for name in used if not name.startswith(("config", "errors", "pipeline.jobs"))}
    missing = {path for name in used for path in code_files(name.replace(".", "/"))} - covered
    assert not {path.relative_to(PACKAGE) for path in missing}
