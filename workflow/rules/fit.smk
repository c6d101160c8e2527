EIGENSYSTEMS = {
    WORK_FILES.regime_folder(regime).name: WORK_FILES.eigensystems([regime]) for regime in REQUEST.regimes
}


rule fit:
    """Fit every filter and tuning of a regime to a batch of samples, and measure error and support."""
    input:
        settings=ancient(WORK / "fits/{name}/{key}/settings.json"),
        eigensystems=ancient(lambda wildcards: EIGENSYSTEMS[wildcards.key]),
        draws=ancient(WORK / "draws/{draws}/{first}-{stop}.{round}.npy"),
    output:
        fits=WORK / "fits/{name}/{key}/{first}-{stop}-{draws}.{round}.npz",
    log:
        LOGS / "fit/{name}-{key}-{first}-{stop}-{draws}.{round}.log",
    # Above `generate`, so that temporary draws do not pile up.
    priority: 3
    resources:
        **LONG_JOB,
    shell:
        "{resources.python:q} -m thresholded_spectral.commands.simulate fit --settings {input.settings:q}"
        " --eigensystems {input.eigensystems:q} --draws {input.draws:q} --first {wildcards.first}"
        " --stop {wildcards.stop} --fits {output.fits:q} 2>&1 | tee {log:q}"
