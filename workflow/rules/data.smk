from thresholded_spectral.studies.published import REPETITIONS

DATASET_FOLDERS = [WORK_FILES.dataset_folder(dataset) for dataset in REQUEST.datasets]
PUBLISHED_FOLDER = WORK / f"published/{digest(REQUEST.seed, code_digest('commands.data:fit_published'))}"
PUBLISHED_BATCH = 25


rule fit_dataset:
    """Test error against support on one data set, and its eigenvalues."""
    input:
        settings=ancient(WORK / "datasets/{name}/{key}/settings.json"),
    output:
        errors=WORK / "datasets/{name}/{key}/errors.npz",
        spectrum=WORK / "datasets/{name}/{key}/spectrum.npz",
    log:
        LOGS / "fit_dataset/{name}-{key}.log",
    resources:
        python=sys.executable,
        mem_mb=4000,
        runtime=240,
    shell:
        "{resources.python:q} -m thresholded_spectral.commands.data fit --settings {input.settings:q}"
        " --errors {output.errors:q} --spectrum {output.spectrum:q} 2>&1 | tee {log:q}"


if REQUEST.datasets:

    rule join_datasets:
        input:
            unpack(stamp("join_datasets", "commands.data:join")),
            errors=ancient([folder / "errors.npz" for folder in DATASET_FOLDERS]),
            spectra=ancient([folder / "spectrum.npz" for folder in DATASET_FOLDERS]),
        output:
            datasets=RESULTS / "datasets.csv",
            spectra=RESULTS / "dataset_spectra.csv",
        log:
            LOGS / "join_datasets.log",
        resources:
            **SHORT_JOB,
        shell:
            "{resources.python:q} -m thresholded_spectral.commands.data join --errors {input.errors:q}"
            " --spectra {input.spectra:q} --datasets {output.datasets:q} --dataset-spectra {output.spectra:q}"
            " --stamp {input.stamp:q} 2>&1 | tee {log:q}"


rule fit_published:
    """A batch of repetitions of the experiments of Guo, Fan and Zhou (2016)."""
    output:
        measures=PUBLISHED_FOLDER / "{first}-{stop}.npz",
    log:
        LOGS / f"fit_published/{PUBLISHED_FOLDER.name}-{{first}}-{{stop}}.log",
    resources:
        **SHORT_JOB,
    params:
        seed=REQUEST.seed,
    shell:
        "{resources.python:q} -m thresholded_spectral.commands.data fit_published --seed {params.seed}"
        " --first {wildcards.first} --stop {wildcards.stop} --measures {output.measures:q} 2>&1 | tee {log:q}"


rule published_table:
    input:
        unpack(stamp("published_table", "commands.data:compare_published")),
        measures=ancient(
            [
                PUBLISHED_FOLDER / f"{first}-{first + PUBLISHED_BATCH}.npz"
                for first in range(0, REPETITIONS, PUBLISHED_BATCH)
            ]
        ),
    output:
        table=RESULTS / "published.csv",
    log:
        LOGS / "published_table.log",
    resources:
        **SHORT_JOB,
    shell:
        "{resources.python:q} -m thresholded_spectral.commands.data compare_published"
        " --measures {input.measures:q} --table {output.table:q} --stamp {input.stamp:q} 2>&1 | tee {log:q}"
