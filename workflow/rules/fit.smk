rule fit:
    input:
        ancient(files.manifest_pattern),
        ancient(files.needed_by),
    output:
        files.path("work/fits/{name}/{digest}.npy"),
    log:
        files.log("fit/{name}-{digest}"),
    # Above `generate`, so that temporary draws do not pile up.
    priority: 3
    threads: 1
    resources:
        python=sys.executable,
        mem_mb=2000,
        runtime=120,
    message:
        "Fitting {wildcards.name}"
    shell:
        RUN_MANIFEST


rule fit_dataset:
    input:
        ancient(files.manifest_pattern),
    output:
        files.path("work/datasets/{name}/{digest}/datasets.csv"),
        files.path("work/datasets/{name}/{digest}/dataset_spectra.csv"),
    log:
        files.log("fit_dataset/{name}-{digest}"),
    threads: 1
    resources:
        python=sys.executable,
        mem_mb=4000,
        runtime=240,
    message:
        "Fitting the data set {wildcards.name}"
    shell:
        RUN_MANIFEST


rule fit_published:
    input:
        ancient(files.manifest_pattern),
    output:
        files.path("work/published/{digest}.csv"),
    log:
        files.log("fit_published/{digest}"),
    threads: 1
    resources:
        python=sys.executable,
        mem_mb=1000,
        runtime=30,
    message:
        "Fitting a batch of the published table"
    shell:
        RUN_MANIFEST
