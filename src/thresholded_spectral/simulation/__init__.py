"""Exact samples of any size, the solver for them, and repetitions."""
