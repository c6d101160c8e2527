# yaml-language-server: $schema=../schema.json
# Every filter, and every kind of tuning.
results: results/filters
audit: false
filters: [landweber, cutoff, tikhonov, iterated_tikhonov, iterated_tikhonov_3, gradient_flow, inverse]
# A number is your own constant C0. This one is under the calibrated 0.0023, too small for sparsity
# unless the filter cuts off small eigenvalues itself.
tunings: [sharp, calibrated, unthresholded, 0.0005]
regimes:
  - {name: poly-a2-r1, decay: polynomial, alpha: 2, r: 1}
