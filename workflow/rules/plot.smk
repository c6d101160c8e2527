from dataclasses import asdict

from thresholded_spectral.figures.catalogue import FIGURES

FORMATS = REQUEST.figures.formats
ASKED_FOR = {"experiment": REQUEST.regimes, "audit": REQUEST.audit, "datasets": REQUEST.datasets}
SHEETS = {
    name: sheets
    for name, figure in FIGURES.items()
    if ASKED_FOR.get(figure.target, True) and (sheets := figure.sheets(REQUEST))
}
IN_REPORT = [name for name in SHEETS if FIGURES[name].target in ASKED_FOR]


def images(name, formats=tuple(dict.fromkeys([*FORMATS, "png"]))):
    """The report embeds a PNG of each sheet, so one that was not asked for is a work file."""
    return [
        (RESULTS if suffix in FORMATS else WORK) / f"figures/{sheet.stem}.{suffix}"
        for sheet in SHEETS[name]
        for suffix in formats
    ]


def tables_of(*names):
    return list(dict.fromkeys(RESULTS / f"{table}.csv" for name in names for table in FIGURES[name].tables))


# plot_convergence, plot_sparsity and so on: one rule for each figure of the catalogue.
for name in SHEETS:

    rule:
        name:
            f"plot_{name}"
        input:
            unpack(stamp(f"plot_{name}", "commands.present:plot", f"figures.{name}")),
            tables=tables_of(name),
            sheets=ancient(WORK_FILES.settings_file([asdict(sheet) for sheet in SHEETS[name]])),
        output:
            images=[
                report(path, caption="../report/figure.rst", category=FIGURES[name].target.capitalize())
                for path in images(name)
            ],
        log:
            LOGS / f"plot_{name}.log",
        resources:
            **SHORT_JOB,
        params:
            module=f"thresholded_spectral.figures.{name}",
            width=REQUEST.figures.width,
            titles=int(REQUEST.figures.titles),
            title=FIGURES[name].title,
            caption=FIGURES[name].caption,
        shell:
            "{resources.python:q} -m thresholded_spectral.commands.present plot --module {params.module}"
            " --tables {input.tables:q} --sheets {input.sheets:q} --width {params.width}"
            " --titles {params.titles}"
            " --images {output.images:q} --stamp {input.stamp:q} 2>&1 | tee {log:q}"


REPORT_TABLES = tables_of(*IN_REPORT)
REPORT_TABLES += [RESULTS / f"{name}.csv" for name in ("regimes", "controls") if REQUEST.regimes]
REPORT_TABLES += [RESULTS / "explicit_bound.csv"] if REQUEST.audit else []


rule write_report:
    input:
        unpack(stamp("write_report", "commands.present:report")),
        provenance=RESULTS / "provenance.json",
        tables=REPORT_TABLES,
        images=[path for name in IN_REPORT for path in images(name, ["png"])],
        contents=ancient(
            WORK_FILES.settings_file({name: [sheet.stem for sheet in SHEETS[name]] for name in IN_REPORT})
        ),
    output:
        page=RESULTS / "report.html",
    log:
        LOGS / "write_report.log",
    resources:
        **SHORT_JOB,
    shell:
        "{resources.python:q} -m thresholded_spectral.commands.present report"
        " --provenance {input.provenance:q} --tables {input.tables:q} --images {input.images:q}"
        " --contents {input.contents:q} --page {output.page:q} --stamp {input.stamp:q} 2>&1 | tee {log:q}"
