rule tables:
    """The main experiment's tables, without figures."""
    input:
        files.outputs(files.plan.provenance, *files.jobs("tabulate.experiment")),


rule experiment:
    """The main experiment's tables and figures."""
    input:
        files.target("experiment"),


rule audit:
    """The audit's tables and figures."""
    input:
        files.target("audit"),


rule published:
    """The table of Guo, Fan and Zhou (2016), reproduced. It is not part of the default run."""
    input:
        files.target("published"),


rule datasets:
    """The tables and figures of the config's data sets."""
    input:
        files.target("datasets"),
