name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - name: Install LaTeX, for the test that the table of rates compiles
        run: sudo apt-get update && sudo apt-get install --no-install-recommends --yes texlive-latex-recommended
      - run: .ci/run
