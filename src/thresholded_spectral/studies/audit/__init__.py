"""The audit. Each study is a module whose `run` takes the audit's regimes and returns these tables."""

STUDIES = {
    "points": ("points",),
    "gram": ("gram",),
    "thresholding": ("thresholding", "limits"),
    "inequalities": ("inequalities",),
    "constants": ("constants",),
    "exponents": ("exponents",),
    "counterexample": ("counterexample",),
    "corrections": ("corrections",),
}
