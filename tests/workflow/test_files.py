"""A run never loses or mixes a user's files."""

import contextlib
import json
import shutil
import sys

import numpy as np
import pytest
from support import EXPONENTIAL, POLYNOMIAL, ROOT

from thresholded_spectral.commands.folder import OutputFolder
from thresholded_spectral.commands.work_tables import read_work_table
from thresholded_spectral.errors import InputError

SMALL = {"audit": False, "repetitions": 3, "sizes": [1e3, 1e6], "filters": "cutoff", "regimes": POLYNOMIAL}
SMALL |= {"tunings": "paper", "figures": {"formats": "png"}}


def write_data(path, slope=1):
    x = np.random.default_rng(0).normal(size=30)
    path.write_text("x,y\n" + "".join(f"{each},{slope * each}\n" for each in x))
    return {"name": "mine", "path": str(path), "target": "y"}


@pytest.mark.parametrize(
    "name", ["summary.txt", "provenance.json", "figures/how-it-works.png", "logs/analyse.log"]
)
def test_a_file_that_no_run_made_is_named_and_kept(clone, name):
    clone.configure(**SMALL, results=".")
    (clone.folder / name).parent.mkdir(exist_ok=True)
    (clone.folder / name).write_text("mine")
    assert f"{name} was not made by a run" in clone.snakemake(status=1)
    assert (clone.folder / name).read_text() == "mine"
    assert not (clone.folder / "work").exists()


def test_an_input_is_never_an_output(clone):
    clone.configure(**SMALL, results=".", datasets=write_data(clone.folder / "datasets.csv"))
    assert "datasets.csv is an input" in clone.snakemake(status=1)

    # Nor is an earlier output, now read as data, cleared away.
    clone.configure(**SMALL, results=".")
    clone.snakemake("tables")
    clone.configure(
        audit=False, results=".", datasets={"name": "a", "path": "repetitions.csv", "target": "m"}
    )
    assert "repetitions.csv is an input" in clone.snakemake(status=1)


def test_without_work_files_old_outputs_still_go_and_other_files_stay(clone):
    clone.configure(**SMALL)
    clone.snakemake()
    results = clone.folder / "results"
    shutil.rmtree(results / "work")
    (results / "figures/notes.txt").write_text("mine")
    clone.snakemake("--dry-run", "tables", "--config", "seed=1")
    assert (results / "report.html").exists()
    assert clone.pending("tables") == {}

    output = clone.command("run", "tables", "--config", "seed=1")
    assert "rates.csv" in output
    assert "report.html" not in output
    assert "Figures" not in output
    assert not (results / "report.html").exists()
    assert [path.name for path in (results / "figures").iterdir()] == ["notes.txt"]


def test_the_closing_table_is_never_that_of_other_settings(clone):
    clone.configure(**SMALL)
    assert "vacuous" in clone.command("run", "tables")
    output = clone.command("run", "tables", "--until", "fit", "--config", "seed=1")
    assert "] fit" in output
    assert "vacuous" not in output


def test_damage_anywhere_in_a_work_file_is_named(tmp_path):
    path, values = tmp_path / "fit.npz", np.arange(300.0)
    np.savez_compressed(path, error=values)
    whole = path.read_bytes()
    for place in range(0, len(whole), 7):
        path.write_bytes(whole[:place] + bytes(16) + whole[place + 16 :])
        with contextlib.suppress(InputError):
            assert np.array_equal(read_work_table(path)["error"], values)


def test_damage_is_mended_or_named(clone):
    clone.configure(**SMALL)
    clone.snakemake("tables")
    results = clone.folder / "results"
    whole = (results / "curves.csv").read_bytes()
    (results / "curves.csv").write_bytes(whole[:100])
    for path in (*results.glob("work/**/*.json"), results / ".made/rates.csv.json"):
        path.write_text("")
    clone.snakemake("tables")
    assert (results / "curves.csv").read_bytes() == whole
    assert [path.read_bytes() for path in results.glob("replaced/*/curves.csv")] == [whole[:100]]

    (fit,) = results.glob("work/fits/poly/*/*.npz")
    fit.write_bytes(fit.read_bytes()[:200])
    (results / "curves.csv").unlink()
    output = clone.command("run", "tables", status=1)
    assert f"{fit.name} is damaged. Delete it" in output
    assert "Traceback" not in output
    fit.unlink()
    clone.snakemake("tables")
    assert (results / "curves.csv").read_bytes() == whole


def test_two_working_folders_cannot_lose_each_other_s_results(clone, tmp_path):
    shared = tmp_path / "shared"
    clone.configure(**SMALL, results=str(shared))
    clone.snakemake("tables")
    first = (shared / "curves.csv").read_bytes()
    clone.folder = shutil.copytree(clone.folder, tmp_path / "another clone")
    clone.snakemake("tables", "--config", "seed=1")
    assert [path.read_bytes() for path in shared.glob("replaced/*/curves.csv")] == [first]

    OutputFolder(shared).lock()
    assert "Another run is writing" in clone.command("run", "tables", status=1)
    assert json.loads((shared / "provenance.json").read_text())["seed"] == 1


@pytest.mark.parametrize("name", ["2024_01", "0.50"])
def test_a_folder_s_name_stays_as_typed(clone, name):
    clone.configure(**SMALL)
    clone.snakemake("provenance", "--config", f"results={name}")
    assert (clone.folder / name / "provenance.json").exists()


def test_a_data_set_may_have_any_name_and_its_folder_stays_private(clone):
    dataset = write_data(clone.folder / "<a>{b}.csv") | {"name": "<raw>{b}"}
    clone.configure(audit=False, filters="cutoff", datasets=dataset)
    clone.snakemake()
    assert set(clone.table("datasets")["dataset"]) == {"<raw>{b}"}
    assert (clone.folder / "results/figures/datasets-%3Craw%3E%7Bb%7D.png").exists()
    for name in ("provenance.json", "report.html"):
        assert str(clone.folder.parent) not in (clone.folder / "results" / name).read_text()


def during_the_run(clone, statement):
    """Run `statement` once Snakemake has read everything, and before any job."""
    with (clone.folder / "Snakefile").open("a") as file:
        file.write(f"\nonstart:\n    {statement}\n")


def test_a_data_file_saved_during_a_run_is_not_fitted_under_the_old_key(clone):
    clone.configure(audit=False, filters="cutoff", datasets=write_data(clone.folder / "data.csv"))
    write_data(clone.folder / "other.csv", slope=100)
    during_the_run(clone, "os.replace('other.csv', 'data.csv')")
    assert "data.csv was saved or moved during the run" in clone.snakemake("datasets", status=1)
    assert not list(clone.folder.glob("results/work/datasets/**/*.npz"))


def test_code_edited_during_a_run_is_not_run_under_the_old_key(clone):
    clone.configure(**SMALL)
    during_the_run(clone, "Path('src/thresholded_spectral/model/regime.py').open('a').write('# new')")
    assert "model/regime.py was edited during the run" in clone.snakemake("tables", status=1)
    assert not list(clone.folder.glob("results/work/fits/**/*.npz"))


def test_jobs_that_read_the_snakefile_again_finish_what_was_asked_for(clone, tmp_path, monkeypatch):
    """A `run:` rule is a Snakemake of its own, as a cluster's job is."""
    # Snakemake does not quote the path of the Python that it starts, and ours may have a space.
    (tmp_path / "environment").symlink_to(sys.prefix)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "environment/bin/python"))
    clone.configure(**SMALL)
    during_the_run(clone, "Path('config/config.yaml').write_text('regimes: [broken]')")
    with (clone.folder / "Snakefile").open("a") as file:
        file.write("rule again:\n    input: rules.analyse.output\n    output: 'seen'\n")
        file.write("    run: Path('seen').write_text(REQUEST.regimes[0].name)\n")
    clone.snakemake("again")
    assert (clone.folder / "seen").read_text() == "poly"


def test_only_a_reference_is_replaced_by_one(clone):
    clone.configure(**SMALL)
    clone.snakemake("tables", "--config", "results=other")
    shutil.copytree(clone.folder / "other", clone.folder / "mine-saved", ignore=shutil.ignore_patterns(".*"))
    (clone.folder / "mine").mkdir()
    (clone.folder / "mine/rates.csv").write_text("mine")
    shutil.copytree(ROOT / "results/reference", clone.folder / "results/reference")
    (clone.folder / "mine.yaml").write_text(json.dumps({"regimes": [EXPONENTIAL]}))
    before = {path: path.read_bytes() for path in clone.folder.glob("[mor]*/**/*.csv")}
    for arguments, words in [
        (["--reference", "other"], "is an output folder"),
        (["--reference", "mine-saved"], "is an output folder"),
        (["--reference", "new", "--dry-run"], "made no tables"),
        (["--reference", "mine"], "rates.csv is not part of a reference"),
        (["--configfile", "mine.yaml"], "Name a folder for this one"),
    ]:
        assert words in clone.command("check", "--update", *arguments, status=2)
    assert "was not made by a run" not in clone.snakemake("--dry-run")
    assert {path: path.read_bytes() for path in before} == before
