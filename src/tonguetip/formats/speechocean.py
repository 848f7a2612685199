"""speechocean762: learners of English, scored by five experts."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tonguetip.errors import CorpusError
from tonguetip.formats.corpus import read_corpus
from tonguetip.formats.plaintext import is_file, read_keyed, read_text
from tonguetip.formats.utterance import Utterance


@dataclass(frozen=True, slots=True)
class ScoredWord:
    """A word with its ARPAbet phones. Phone scores run from 0 to 2, the others to 10."""

    text: str
    phones: tuple[str, ...]
    phone_scores: tuple[float, ...]
    accuracy: float
    stress: float
    total: float


@dataclass(frozen=True, slots=True)
class ScoredUtterance:
    """An utterance with its scores, from 0 to 10. ``gender`` is ``f`` or ``m``."""

    utterance: Utterance
    age: int
    gender: str
    total: float
    accuracy: float
    fluency: float
    prosodic: float
    words: tuple[ScoredWord, ...]


def read_speechocean(root: str | os.PathLike[str], split: str) -> tuple[ScoredUtterance, ...]:
    """The utterances of the split ``train`` or ``test``, in the order of its ``wav.scp``."""
    root = Path(root)
    candidates = (root / "scores.json", root / "resource" / "scores.json")
    path = next(filter(is_file, candidates), None)
    if path is None:
        raise CorpusError(f"{root} is not speechocean762: it has no scores.json")
    ages, genders = (read_keyed(root / split / name) for name in ("spk2age", "spk2gender"))
    utterances = read_corpus(root / split)
    try:
        scores = json.loads(read_text(path))
        return tuple(_scored(u, scores[u.name], ages, genders) for u in utterances)
    except KeyError as error:
        raise CorpusError(f"the labels in {root} have no entry for {error}") from None
    except (TypeError, ValueError) as error:
        raise CorpusError(f"the labels in {root} are damaged: {error}") from None


def _scored(
    utterance: Utterance, scores: dict[str, Any], ages: dict[str, str], genders: dict[str, str]
) -> ScoredUtterance:
    speaker = utterance.speaker or utterance.name
    return ScoredUtterance(
        utterance,
        age=int(ages[speaker]),
        gender=genders[speaker],
        total=float(scores["total"]),
        accuracy=float(scores["accuracy"]),
        fluency=float(scores["fluency"]),
        prosodic=float(scores["prosodic"]),
        words=tuple(_word(word) for word in scores["words"]),
    )


def _word(word: dict[str, Any]) -> ScoredWord:
    phones = word["phones"].split() if isinstance(word["phones"], str) else word["phones"]
    if len(phones) != len(word["phones-accuracy"]):
        raise ValueError(f"{word['text']!r} does not have one score for each phone")
    return ScoredWord(
        word["text"],
        phones=tuple(phones),
        phone_scores=tuple(float(score) for score in word["phones-accuracy"]),
        accuracy=float(word["accuracy"]),
        stress=float(word["stress"]),
        total=float(word["total"]),
    )
