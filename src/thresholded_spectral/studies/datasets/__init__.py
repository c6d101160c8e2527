"""The estimator on a table of real data."""
