"""Errors for bad input. Each message is one line that names the cause and, if any, the fix."""


class Error(Exception):
    """Base class of every error that tonguetip raises for bad input."""


class AudioError(Error):
    """The recording cannot be read, or is beyond a limit."""


class TextError(Error):
    """The text or a lexicon cannot be turned into phones."""


class CorpusError(Error):
    """A corpus, manifest or annotation file cannot be read."""


class ModelError(Error):
    """A model file is missing, damaged, too new, or unfit for the task."""


class OutputError(Error):
    """A result cannot be written where it was asked for."""
