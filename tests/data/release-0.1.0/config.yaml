# Release 0.1.0 made results/ (the target `experiment`) and reference/ (`check --update`) from this config.
repetitions: 20
sizes: {from: 1e10, to: 1e18}
filters: [landweber, tikhonov]
tunings: [paper, calibrated]
figures: {width: 3, formats: pdf}
audit: false
regimes:
  - {name: poly, decay: polynomial, alpha: 2, r: 1}
