"""Typed functions from files to files: one for each rule of the workflow, and for each user's command."""

import gc

# Commands are short, and Python's default would spend a quarter of their imports looking for garbage.
gc.set_threshold(100_000)
