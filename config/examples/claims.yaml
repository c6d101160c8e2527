# yaml-language-server: $schema=../schema.json
# Your own theorem: formulas in m for the schedule, and for what you claim of it. See docs/claims.md.
results: results/claims
audit: false
filters: landweber
tunings:
  - sharp
  - name: minimax
    regularization: "d2 * m**(-alpha / (alpha * (2*r + 1) + 1))"
    threshold: "8 * noise * sqrt(regularization / m)"
    rate: "m**(-alpha * (r + 0.5) / (alpha * (2*r + 1) + 1))"
    sparsity: "m**((1 + alpha / (alpha * (2*r + 1) + 1)) / (alpha * (2*r + 2)))"
  # The same schedule with two false claims: the rate of a parametric model, and a support that barely grows.
  - name: too-good
    regularization: "d2 * m**(-alpha / (alpha * (2*r + 1) + 1))"
    threshold: "8 * noise * sqrt(regularization / m)"
    rate: "m**-0.5"
    sparsity: "log(m)"
regimes:
  - {name: poly, decay: polynomial, alpha: 2, r: [0.25, 0.5, 1]}
