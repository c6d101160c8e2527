# Experiments on the proof, its corrections and the finite X. Each has its own small samples.
AUDIT_REGIMES = ancient(WORK_FILES.regimes_file(REQUEST.audit))


rule audit_points:
    input:
        regimes=AUDIT_REGIMES,
        cleared=CLEARED,
        stamp=stamp("audit_points", "commands.audit:points"),
    output:
        table=RESULTS / "points.csv",
    log:
        LOGS / "audit_points.log",
    priority: 1
    resources:
        **LONG_JOB,
    shell:
        "{COMMANDS}.audit points --regimes {input.regimes:q} --table {output.table:q}"
        " --stamp {input.stamp:q} 2>&1 | tee {log:q}"


rule audit_gram:
    input:
        regimes=AUDIT_REGIMES,
        cleared=CLEARED,
        stamp=stamp("audit_gram", "commands.audit:gram"),
    output:
        table=RESULTS / "gram.csv",
    log:
        LOGS / "audit_gram.log",
    priority: 1
    resources:
        **LONG_JOB,
    shell:
        "{COMMANDS}.audit gram --regimes {input.regimes:q} --table {output.table:q}"
        " --stamp {input.stamp:q} 2>&1 | tee {log:q}"


rule audit_thresholding:
    input:
        regimes=AUDIT_REGIMES,
        cleared=CLEARED,
        stamp=stamp("audit_thresholding", "commands.audit:thresholding"),
    output:
        table=RESULTS / "thresholding.csv",
        limits=RESULTS / "limits.csv",
    log:
        LOGS / "audit_thresholding.log",
    priority: 1
    resources:
        **LONG_JOB,
    shell:
        "{COMMANDS}.audit thresholding --regimes {input.regimes:q} --table {output.table:q}"
        " --limits {output.limits:q} --stamp {input.stamp:q} 2>&1 | tee {log:q}"


rule audit_inequalities:
    input:
        regimes=AUDIT_REGIMES,
        cleared=CLEARED,
        stamp=stamp("audit_inequalities", "commands.audit:inequalities"),
    output:
        table=RESULTS / "inequalities.csv",
    log:
        LOGS / "audit_inequalities.log",
    priority: 1
    resources:
        **LONG_JOB,
    shell:
        "{COMMANDS}.audit inequalities --regimes {input.regimes:q} --table {output.table:q}"
        " --stamp {input.stamp:q} 2>&1 | tee {log:q}"


rule audit_constants:
    input:
        regimes=AUDIT_REGIMES,
        cleared=CLEARED,
        stamp=stamp("audit_constants", "commands.audit:constants"),
    output:
        table=RESULTS / "constants.csv",
    log:
        LOGS / "audit_constants.log",
    priority: 1
    resources:
        **LONG_JOB,
    shell:
        "{COMMANDS}.audit constants --regimes {input.regimes:q} --table {output.table:q}"
        " --stamp {input.stamp:q} 2>&1 | tee {log:q}"


rule audit_exponents:
    input:
        regimes=AUDIT_REGIMES,
        cleared=CLEARED,
        stamp=stamp("audit_exponents", "commands.audit:exponents"),
    output:
        table=RESULTS / "exponents.csv",
    log:
        LOGS / "audit_exponents.log",
    priority: 1
    resources:
        **LONG_JOB,
    shell:
        "{COMMANDS}.audit exponents --regimes {input.regimes:q} --table {output.table:q}"
        " --stamp {input.stamp:q} 2>&1 | tee {log:q}"


rule audit_counterexample:
    input:
        regimes=AUDIT_REGIMES,
        cleared=CLEARED,
        stamp=stamp("audit_counterexample", "commands.audit:counterexample"),
    output:
        table=RESULTS / "counterexample.csv",
    log:
        LOGS / "audit_counterexample.log",
    priority: 1
    resources:
        **LONG_JOB,
    shell:
        "{COMMANDS}.audit counterexample --regimes {input.regimes:q} --table {output.table:q}"
        " --stamp {input.stamp:q} 2>&1 | tee {log:q}"


rule audit_corrections:
    input:
        regimes=AUDIT_REGIMES,
        cleared=CLEARED,
        stamp=stamp("audit_corrections", "commands.audit:corrections"),
    output:
        table=RESULTS / "corrections.csv",
    log:
        LOGS / "audit_corrections.log",
    priority: 1
    resources:
        **LONG_JOB,
    shell:
        "{COMMANDS}.audit corrections --regimes {input.regimes:q} --table {output.table:q}"
        " --stamp {input.stamp:q} 2>&1 | tee {log:q}"
