def tables_and_figures(target):
    names = [name for name in SHEETS if FIGURES[name].target == target]
    return [RESULTS / "provenance.json", *tables_of(*names), *flatten(map(images, names))]


rule tables:
    """The main experiment's tables, without figures."""
    input:
        rules.provenance.output,
        rules.analyse.output if REQUEST.regimes else [],


rule experiment:
    """The main experiment's tables and figures."""
    input:
        rules.tables.input,
        tables_and_figures("experiment"),


rule audit:
    """The audit's tables and figures."""
    input:
        tables_and_figures("audit"),


rule datasets:
    """The tables and figures of the config's data sets."""
    input:
        tables_and_figures("datasets"),


rule published:
    """The table of Guo, Fan and Zhou (2016), reproduced. It is not part of the default run."""
    input:
        tables_and_figures("published"),
