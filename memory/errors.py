"""The two errors that users see. Each message names the cause and the fix."""


class InputError(ValueError):
    """What was passed in can't be used. Nothing was changed."""


class ResourceError(RuntimeError):
    """A database, a model file or a model server can't be used at present."""
