"""Exceptions."""


class InputError(ValueError):
    """The data or an argument is invalid. The message names the argument and the position.

    Attributes
    ----------
    column : str or None
        The column that the error is about, if there is one.
    """

    __module__ = "outsample"

    def __init__(self, message: str, column: str | None = None) -> None:
        super().__init__(message)
        self.column = column


class InputFileNotFoundError(InputError, FileNotFoundError):
    """A file or directory does not exist."""
