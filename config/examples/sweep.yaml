# yaml-language-server: $schema=../schema.json
# A list sweeps alpha, beta or r. These four are named sweep-alpha1.5-r0.5 and so on.
results: results/sweep
audit: false
regimes:
  - {name: sweep, decay: polynomial, alpha: [1.5, 3], r: [0.5, 1]}
  # A regime may have its own target, filters, tunings, sizes and repetitions.
  - name: smoother-target
    decay: polynomial
    alpha: 2
    r: 1
    coefficients: "i**-2"
    filters: cutoff
    tunings: calibrated
    sizes: {from: 1e8, to: 1e18, per_decade: 2}
    repetitions: 50
