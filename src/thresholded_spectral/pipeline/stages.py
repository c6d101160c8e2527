"""The steps, each with the code that decides its result. An edit reruns only the steps that list it."""

from thresholded_spectral.pipeline.jobs import Step

NUMERICS = ("numpy", "scipy")
TABLES = (*NUMERICS, "pandas")
LIBRARIES = (*TABLES, "numexpr", "scikit-learn", "matplotlib", "seaborn", "pydantic", "snakemake")

MODEL = ("arrays", "config/kernels", "model")
SIMULATION = (*MODEL, "method", "theory", "simulation", "pipeline/steps/simulate")
ANALYSIS = (*SIMULATION, "analysis")
ESTIMATORS = (*ANALYSIS, "estimators")

DECOMPOSE = Step("simulate.decompose", MODEL, (*NUMERICS, "scikit-learn"))
GENERATE = Step("simulate.generate", SIMULATION, NUMERICS)
FIT = Step("simulate.fit", SIMULATION, (*NUMERICS, "numexpr"))
ANALYSE = Step("tabulate.experiment", ANALYSIS, TABLES)
EXAMPLE = Step("tabulate.example", (*ANALYSIS, "studies/example"), TABLES)
PUBLISHED = Step("tabulate.published", (*ESTIMATORS, "studies/published"), (*TABLES, "scikit-learn"))
PUBLISHED_BATCH = PUBLISHED._replace(function="tabulate.published_batch")
DATASET = Step("tabulate.dataset", (*ESTIMATORS, "studies/datasets"), (*TABLES, "scikit-learn"))
JOIN = Step("tabulate.join", ANALYSIS, TABLES)
RECORD = Step("record.provenance", (), LIBRARIES)
REPORT = Step("present.report", (*ANALYSIS, "figures"), TABLES)


def audit_step(study: str) -> Step:
    return Step("tabulate.audit", (*ANALYSIS, "studies/audit/shared", f"studies/audit/{study}"), TABLES)


def plot_step(figure: str) -> Step:
    return Step("present.plot", (*ANALYSIS, "figures/base", f"figures/{figure}"), ("matplotlib", "seaborn"))
