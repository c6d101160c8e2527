"""A published table, and its rerun."""

# As many as the tables' authors ran.
REPETITIONS = 100
