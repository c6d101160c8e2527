# yaml-language-server: $schema=../schema.json
# Theorem 4.2: D1 i^-alpha_lower <= eigenvalue i <= D2 i^-alpha.
results: results/two-exponents
audit: false
filters: landweber
regimes:
  # The exponent swings between 2 and 2.5 as log(log(i)) grows, slowly enough that no eigenvalue rises.
  - name: swinging
    decay: polynomial
    alpha: 2
    alpha_lower: 2.5
    r: 0.75
    eigenvalues: "i**-(2.25 + 0.25 * sin(6 * log(log(i + 2))))"
