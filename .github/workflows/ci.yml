name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        # The pinned versions, and the lowest that pyproject.toml allows.
        command: [.ci/run, make lowest]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
      - name: Install LaTeX, for the tests that the tables compile
        run: sudo apt-get update && sudo apt-get install --no-install-recommends --yes texlive-latex-recommended
      - run: ${{ matrix.command }}
