# yaml-language-server: $schema=../schema.json
# The same spectrum under other noises.
results: results/noise
audit: false
filters: landweber
regimes:
  - {name: loud, decay: polynomial, alpha: 2, r: 1, noise: 2}
  # Only the randomness of x remains, which the predicted curve leaves out.
  - {name: silent, decay: polynomial, alpha: 2, r: 1, noise: 0}
  # Drawn exactly too, but y is unbounded, so the hypotheses are `not met`.
  - {name: gaussian, decay: polynomial, alpha: 2, r: 1, noise_kind: gaussian}
