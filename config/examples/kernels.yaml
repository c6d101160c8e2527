# yaml-language-server: $schema=../schema.json
# Real kernels. Each is decomposed once, and runs the sizes that its eigenvalues resolve.
# `points` may go up to 4096, which reaches larger sizes and takes some seconds a kernel.
results: results/kernels
audit: false
filters: landweber
regimes:
  # A Matérn kernel has alpha = 2 nu + 1, and a Sobolev kernel alpha = 2 order.
  - {name: matern, kernel: {name: matern, nu: 1.5, length_scale: 0.2}, decay: polynomial, alpha: 4, r: 0.5, points: 1024}
  - {name: sobolev, kernel: {name: sobolev, order: 2}, decay: polynomial, alpha: 4, r: 0.5, points: 1024}
  - {name: brownian, kernel: brownian, decay: polynomial, alpha: 2, r: 1, points: 1024}
  # Its eigenvalues fall faster than any exponential.
  - {name: gaussian, kernel: {name: gaussian, length_scale: 0.1}, decay: general, r: 1, points: 1024}
