"""The error that users see."""


class InputError(Exception):
    """A fault in the user's files or settings. Shown as one sentence, with no traceback."""
