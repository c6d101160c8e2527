# A key in a path covers the settings and the code, so such files are inputs whose times are ignored.


rule decompose:
    """The eigenvalues and eigenfunctions of a real kernel. Other spectra have the cosines."""
    input:
        settings=ancient(WORK / "kernels/{key}/settings.json"),
    output:
        eigensystem=WORK / "kernels/{key}/eigensystem.npz",
    log:
        LOGS / "decompose/{key}.log",
    priority: 3
    resources:
        **SHORT_JOB,
    shell:
        "{resources.python:q} -m thresholded_spectral.commands.simulate decompose"
        " --settings {input.settings:q} --eigensystem {output.eigensystem:q} 2>&1 | tee {log:q}"


rule generate:
    """Exact samples of each size, for a batch of repetitions. Regimes with the same X share them."""
    input:
        settings=ancient(WORK / "draws/{draws}/settings.json"),
    output:
        draws=temp(WORK / "draws/{draws}/{first}-{stop}.{round}.npy"),
    log:
        LOGS / "generate/{draws}-{first}-{stop}.{round}.log",
    priority: 2
    resources:
        **SHORT_JOB,
    shell:
        "{resources.python:q} -m thresholded_spectral.commands.simulate generate"
        " --settings {input.settings:q} --first {wildcards.first} --stop {wildcards.stop}"
        " --draws {output.draws:q} 2>&1 | tee {log:q}"
