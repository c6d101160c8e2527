# yaml-language-server: $schema=../schema.json
# Theorem 4.1, for spectra between polynomial and exponential. It claims sparsity, but no rate.
results: results/general
audit: false
filters: landweber
regimes:
  - {name: stretched, decay: general, r: 1, eigenvalues: "exp(-sqrt(i))"}
