rule analyse:
    """From one row a repetition to curves, rates and verdicts."""
    input:
        unpack(stamp("analyse", "commands.simulate", "commands.analyse:analyse")),
        settings=ancient(WORK_FILES.regimes_file(REQUEST.regimes)),
        eigensystems=ancient(WORK_FILES.eigensystems(REQUEST.regimes)),
        fits=WORK_FILES.fits,
    output:
        repetitions=RESULTS / "repetitions.csv",
        curves=RESULTS / "curves.csv",
        rates=RESULTS / "rates.csv",
        regimes=RESULTS / "regimes.csv",
        far_curves=RESULTS / "far_curves.csv",
        controls=RESULTS / "controls.csv",
        rates_tex=RESULTS / "rates.tex",
        tabular=RESULTS / "rates-tabular.tex",
        summary=RESULTS / "summary.txt",
    log:
        LOGS / "analyse.log",
    # Above the plots, which are short and so keep every core busy to the end.
    priority: 2
    resources:
        **LONG_JOB,
    shell:
        "{resources.python:q} -m thresholded_spectral.commands.analyse analyse --settings {input.settings:q}"
        " --eigensystems {input.eigensystems:q} --fits {input.fits:q} --repetitions {output.repetitions:q}"
        " --curves {output.curves:q} --rates {output.rates:q} --regimes {output.regimes:q}"
        " --far-curves {output.far_curves:q}"
        " --controls {output.controls:q} --tabular {output.tabular:q}"
        " --rates-tex {output.rates_tex:q} --summary {output.summary:q} --stamp {input.stamp:q}"
        " 2>&1 | tee {log:q}"


rule example:
    """One small sample of the first regime, to show how the estimator works."""
    input:
        unpack(stamp("example", "commands.analyse:example")),
        settings=ancient(WORK_FILES.regimes_file(REQUEST.regimes[:1])),
        eigensystems=ancient(WORK_FILES.eigensystems(REQUEST.regimes[:1])),
    output:
        fits=RESULTS / "example_fits.csv",
        coefficients=RESULTS / "example_coefficients.csv",
    log:
        LOGS / "example.log",
    priority: 1
    resources:
        **SHORT_JOB,
    shell:
        "{resources.python:q} -m thresholded_spectral.commands.analyse example --settings {input.settings:q}"
        " --eigensystems {input.eigensystems:q} --fits {output.fits:q} --coefficients {output.coefficients:q}"
        " --stamp {input.stamp:q} 2>&1 | tee {log:q}"
