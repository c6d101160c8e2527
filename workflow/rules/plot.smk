# One rule for each module of thresholded_spectral.figures.
for job in files.jobs("present.plot"):
    described = files.description(job)

    rule:
        name:
            job.name
        input:
            files.inputs(job),
        output:
            [
                report(path, caption="../report/figure.rst", category=described["category"])
                for path in files.outputs(job)
            ],
        log:
            files.log(job.name),
        threads: 1
        resources:
            python=sys.executable,
            mem_mb=1000,
            runtime=30,
        params:
            title=described["title"],
            caption=described["caption"],
        message:
            "Plotting: {params.title}"
        shell:
            RUN_MANIFEST
