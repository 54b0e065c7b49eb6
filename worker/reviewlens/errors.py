"""The errors that a user can put right."""


class ReviewlensError(Exception):
    """Names the cause and the way out, and holds no review text. Commands print it without a traceback."""


class SettingsError(ReviewlensError):
    """A setting is out of range, or two settings cannot work together."""


class ModelError(ReviewlensError):
    """A model cannot be found, read or run."""


class InputError(ReviewlensError):
    """A file or a record is not what it should be."""
