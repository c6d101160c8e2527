"""Users' formulas in the index i."""

import numpy as np

from thresholded_spectral.arrays import Floats
from thresholded_spectral.config.regimes import RegimeSettings


def evaluate(formula: str, count: int, settings: RegimeSettings, key: str) -> Floats:
    """The formula at i = 1, …, count. It may use the regime's own alpha, beta and r, so sweeps reach it."""
    import numexpr

    parameters = {name: getattr(settings, name) for name in ("alpha", "alpha_lower", "beta", "r")}
    names = {"i": np.arange(1.0, count + 1), "pi": np.pi, "e": np.e}
    names |= {name: value for name, value in parameters.items() if value is not None}
    try:
        with np.errstate(all="ignore"):
            values = numexpr.evaluate(formula.strip(), local_dict=names, global_dict={}, sanitize=True)
        return np.broadcast_to(values, count).astype(float, casting="same_kind")
    except Exception:  # numexpr raises nearly every built-in kind.
        raise settings.error(
            key,
            f'{formula!r} is not a formula. Write one such as "i**-2 / log(i + 1)", with ** for powers, '
            f"* for products, exp, log, sqrt, sin, cos and where, and the names {', '.join(names)}.",
        ) from None
