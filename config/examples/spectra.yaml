# yaml-language-server: $schema=../schema.json
# Your own eigenvalues. They are scaled to kappa = 1, and regimes.csv reports D1 and D2 for the stated decay.
results: results/spectra
audit: false
filters: landweber
regimes:
  - {name: with-logarithm, decay: polynomial, alpha: 2, r: 1, eigenvalues: "i**-2 / log(i + 1)"}
  - {name: halving, decay: exponential, beta: 2, r: 1, eigenvalues: "2**-i"}
  # One number a line. The path starts at the working folder.
  - {name: from-file, decay: exponential, beta: 1.5, r: 1, eigenvalues_file: config/examples/eigenvalues.txt}
  # The stated decay is wrong, so this is `not met`, and its reason gives the exponent that it does follow.
  - {name: misstated, decay: polynomial, alpha: 2, r: 1, eigenvalues: "i**-3"}
