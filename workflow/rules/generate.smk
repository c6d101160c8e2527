# A digest in a path covers the job's settings and code, so these rules ignore their inputs' times.


rule decompose:
    input:
        ancient(files.manifest_pattern),
    output:
        files.path("work/kernels/{digest}.npz"),
    log:
        files.log("decompose/{digest}"),
    threads: 1
    resources:
        python=sys.executable,
        mem_mb=1500,
        runtime=20,
    message:
        "Decomposing a kernel"
    shell:
        RUN_MANIFEST


rule generate:
    input:
        ancient(files.manifest_pattern),
        ancient(files.needed_by),
    output:
        temp(files.path("work/draws/{name}/{digest}.npy")),
    log:
        files.log("generate/{name}-{digest}"),
    priority: 2
    threads: 1
    resources:
        python=sys.executable,
        mem_mb=1000,
        runtime=20,
    message:
        "Drawing samples for {wildcards.name}"
    shell:
        RUN_MANIFEST
