# Experiments on the proof, its corrections and the finite X. Each has its own small samples.
AUDIT_REGIMES = ancient(WORK_FILES.regimes_file(REQUEST.audit))


rule audit_points:
    input:
        unpack(stamp("audit_points", "commands.audit:points")),
        regimes=AUDIT_REGIMES,
    output:
        table=RESULTS / "points.csv",
    log:
        LOGS / "audit_points.log",
    priority: 1
    resources:
        **LONG_JOB,
    shell:
        "{resources.python:q} -m thresholded_spectral.commands.audit points --regimes {input.regimes:q}"
        " --table {output.table:q} --stamp {input.stamp:q} 2>&1 | tee {log:q}"


rule audit_gram:
    input:
        unpack(stamp("audit_gram", "commands.audit:gram")),
        regimes=AUDIT_REGIMES,
    output:
        table=RESULTS / "gram.csv",
    log:
        LOGS / "audit_gram.log",
    priority: 1
    resources:
        **LONG_JOB,
    shell:
        "{resources.python:q} -m thresholded_spectral.commands.audit gram --regimes {input.regimes:q}"
        " --table {output.table:q} --stamp {input.stamp:q} 2>&1 | tee {log:q}"


rule audit_whole_spectra:
    input:
        unpack(stamp("audit_whole_spectra", "commands.audit:whole_spectra")),
        regimes=AUDIT_REGIMES,
    output:
        thresholding=RESULTS / "thresholding.csv",
        inequalities=RESULTS / "inequalities.csv",
        constants=RESULTS / "constants.csv",
        bounds=RESULTS / "explicit_bound.csv",
    log:
        LOGS / "audit_whole_spectra.log",
    priority: 1
    resources:
        **LONG_JOB,
    shell:
        "{resources.python:q} -m thresholded_spectral.commands.audit whole_spectra --regimes {input.regimes:q}"
        " --thresholding {output.thresholding:q} --inequalities {output.inequalities:q}"
        " --constants {output.constants:q} --bounds {output.bounds:q} --stamp {input.stamp:q} 2>&1 | tee {log:q}"


rule audit_tradeoff:
    input:
        unpack(stamp("audit_tradeoff", "commands.audit:tradeoff")),
        regimes=AUDIT_REGIMES,
    output:
        table=RESULTS / "tradeoff.csv",
    log:
        LOGS / "audit_tradeoff.log",
    priority: 1
    resources:
        **LONG_JOB,
    shell:
        "{resources.python:q} -m thresholded_spectral.commands.audit tradeoff --regimes {input.regimes:q}"
        " --table {output.table:q} --stamp {input.stamp:q} 2>&1 | tee {log:q}"


rule audit_limits:
    input:
        unpack(stamp("audit_limits", "commands.audit:limits")),
        regimes=AUDIT_REGIMES,
    output:
        table=RESULTS / "limits.csv",
    log:
        LOGS / "audit_limits.log",
    priority: 1
    resources:
        **LONG_JOB,
    shell:
        "{resources.python:q} -m thresholded_spectral.commands.audit limits --regimes {input.regimes:q}"
        " --table {output.table:q} --stamp {input.stamp:q} 2>&1 | tee {log:q}"


rule audit_exponents:
    input:
        unpack(stamp("audit_exponents", "commands.audit:exponents")),
        regimes=AUDIT_REGIMES,
    output:
        table=RESULTS / "exponents.csv",
    log:
        LOGS / "audit_exponents.log",
    priority: 1
    resources:
        **LONG_JOB,
    shell:
        "{resources.python:q} -m thresholded_spectral.commands.audit exponents --regimes {input.regimes:q}"
        " --table {output.table:q} --stamp {input.stamp:q} 2>&1 | tee {log:q}"


rule audit_counterexample:
    input:
        unpack(stamp("audit_counterexample", "commands.audit:counterexample")),
        regimes=AUDIT_REGIMES,
    output:
        table=RESULTS / "counterexample.csv",
    log:
        LOGS / "audit_counterexample.log",
    priority: 1
    resources:
        **LONG_JOB,
    shell:
        "{resources.python:q} -m thresholded_spectral.commands.audit counterexample"
        " --regimes {input.regimes:q} --table {output.table:q} --stamp {input.stamp:q} 2>&1 | tee {log:q}"


rule audit_corrections:
    input:
        unpack(stamp("audit_corrections", "commands.audit:corrections")),
        regimes=AUDIT_REGIMES,
    output:
        table=RESULTS / "corrections.csv",
    log:
        LOGS / "audit_corrections.log",
    priority: 1
    resources:
        **LONG_JOB,
    shell:
        "{resources.python:q} -m thresholded_spectral.commands.audit corrections --regimes {input.regimes:q}"
        " --table {output.table:q} --stamp {input.stamp:q} 2>&1 | tee {log:q}"
