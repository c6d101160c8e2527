"""The error that users' input can cause."""


class InputError(ValueError):
    """Bad input. The message names the cause and the remedy, and is shown without a traceback."""
