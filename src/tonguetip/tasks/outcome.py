"""What became of a recording, in brief."""

from dataclasses import dataclass, field
from typing import Literal

from tonguetip.formats import Utterance
from tonguetip.results import Alignment, Scores, Status

PROBLEMS = {
    "no_speech": "no speech was found in the recording",
    "mismatch": "the recording seems to be of some other text",
}


@dataclass(frozen=True, slots=True)
class Outcome:
    """One entry of a corpus run. ``file`` is its result's path within the output folder."""

    utterance: Utterance
    status: Status | Literal["error"]
    problem: str | None = None
    file: str | None = None
    duration: float | None = None
    scores: Scores = field(default_factory=Scores)
    guesses: tuple[str, ...] = ()


def guesses(result: Alignment) -> tuple[str, ...]:
    """The guessed pronunciations, as ``word{phones}``, each once."""
    guessed = (word for word in result.words if word.guessed)
    written = (f"{w.text}{{{' '.join(phone.phone for phone in w.phones)}}}" for w in guessed)
    return tuple(dict.fromkeys(written))
