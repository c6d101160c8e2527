# One rule for each job that writes tables: analyse, example, audit_*, published_table and join_datasets;
# and for provenance.json and the report.
for job in files.jobs("tabulate.", "record.", "present.report"):

    rule:
        name:
            job.name
        input:
            files.inputs(job),
        output:
            files.outputs(job),
        log:
            files.log(job.name),
        # Above the plots, which are short and so keep every core busy to the end.
        priority: 1
        threads: 1
        resources:
            python=sys.executable,
            mem_mb=2000,
            runtime=120,
        message:
            "Writing " + ", ".join(job.outputs)
        shell:
            RUN_MANIFEST
