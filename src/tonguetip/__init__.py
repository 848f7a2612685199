"""tonguetip hears how something was said.

>>> result = tonguetip.assess("reading.wav", "I think so.")  # doctest: +SKIP
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tonguetip.errors import AudioError, CorpusError, Error, ModelError, OutputError, TextError
from tonguetip.results import Alignment, Assessment

if TYPE_CHECKING:
    from tonguetip.tasks.adaptation import adapt
    from tonguetip.tasks.confidence import confidence
    from tonguetip.tasks.hmm import train_hmm
    from tonguetip.tasks.recording import align, assess

__all__ = [
    "Alignment",
    "Assessment",
    "AudioError",
    "CorpusError",
    "Error",
    "ModelError",
    "OutputError",
    "TextError",
    "adapt",
    "align",
    "assess",
    "confidence",
    "train_hmm",
]

_TASKS = {
    "adapt": "adaptation",
    "confidence": "confidence",
    "align": "recording",
    "assess": "recording",
    "train_hmm": "hmm",
}


def __getattr__(name: str) -> Any:
    """Import a task on first use: numba alone takes longer to import than ``--help`` may."""
    if name not in _TASKS:
        raise AttributeError(f"module 'tonguetip' has no attribute '{name}'")
    return getattr(import_module(f"tonguetip.tasks.{_TASKS[name]}"), name)


def __dir__() -> list[str]:
    return __all__
