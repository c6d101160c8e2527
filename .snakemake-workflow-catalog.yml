usage:
  mandatory-flags:
    desc: Install the package first, with `pip install .` in a clone. The rules run in that environment.
  software-stack-deployment:
    conda: false
    apptainer: false
    apptainer+conda: false
  report: true
