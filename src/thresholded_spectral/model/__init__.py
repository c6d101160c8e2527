"""A regime: its spectrum, basis, target function and noise."""
