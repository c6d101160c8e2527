"""The audit. Each study is a module whose `run` takes the audit's regimes and returns tables by name."""
