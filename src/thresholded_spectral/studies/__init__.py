"""The audit of the paper, the published table, and data sets. Each `run` returns tables by name."""
