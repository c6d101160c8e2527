import os
import re
import subprocess
import sys
import zipfile

import pytest
from support import ROOT

from thresholded_spectral.commands.digests import PACKAGE, dependencies

LAYERS = ["arrays", "errors", "method", "config", "estimators", "model", "theory", "simulation", "analysis"]
LAYERS += ["api", "studies", "figures", "commands", "cli", "__main__"]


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
        for path in (*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")):
            assert {name.split(".")[0] for name in imports(path)} <= set(LAYERS[: place + 1]), path
            assert not re.search(r"^\s*(from|import) snakemake", path.read_text(), re.MULTILINE)


@pytest.mark.parametrize(
    ("entry", "covered", "left_out"),
    [
        ("commands.simulate:fit", {"regimes.py", "filters.py", "numpy", "scipy"}, {"bounds.py", "rates.py"}),
        ("commands.simulate:generate", {"sampling.py", "numpy"}, {"solver.py", "theorems.py"}),
        ("commands.analyse:analyse", {"verdicts.py", "tabulate", "pandas"}, {"canvas.py", "matplotlib"}),
        ("commands.audit:whole_spectra", {"bounds.py", "proof.py"}, {"gram.py"}),
        ("commands.present:report", {"style.css", "report.html", "jinja2"}, {"bounds.py"}),
        ("commands.data:fit_published", {"published-tables.csv", "scikit-learn"}, {"table.py"}),
    ],
)
def test_a_digest_follows_from_the_imports(entry, covered, left_out):
    files, libraries = dependencies(entry)
    names = {path.name for path in files} | libraries
    assert covered <= names
    assert not left_out & names


@pytest.mark.parametrize("module", ["simulation.repetitions", "figures.report.page", "studies.audit.gram"])
def test_a_digest_covers_all_that_python_loads(module):
    script = f"import sys, thresholded_spectral.{module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    paths = {PACKAGE.parent / f"{name.replace('.', '/')}.py" for name in loaded.split()}
    assert {path for path in paths if path.exists()} <= dependencies(module)[0]
