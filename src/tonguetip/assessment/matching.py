"""Whether a recording is an attempt at its text."""

from collections.abc import Sequence

import numpy as np

from tonguetip.assessment.reading import Attempt
from tonguetip.text import Prompt

_MISMATCH_FROM = 0.8
_LEAST_MATCHING_SHARE = 0.25
_LEAST_FOUND_SHARE = 0.5
_LEAST_FOUND_IN_LONE_WORD = 0.33


def is_of_text(
    prompt: Prompt, attempts: Sequence[Attempt], mismatch: Sequence[float], sizes: Sequence[int]
) -> bool:
    """By the scorer or, without one, by the share of phones found, of those expected or heard.

    ``mismatch`` and ``sizes`` are the scorer's opinion of each required passage, and its phones.
    An optional phrase is no evidence: it opens any verse. One wrong letter is much of a lone word.
    """
    words = [attempt for attempt in attempts if not _is_optional(attempt, prompt)]
    found = sum(sound.found for word in words for sound in word.sounds)
    expected, heard = (
        sum(len(word.sounds) for word in words if word.status != absent)
        for absent in ("inserted", "omitted")
    )
    share = found / max(min(expected, heard), 1)
    if not mismatch:
        return share > _LEAST_FOUND_SHARE
    if len(prompt.required) == 1 and share >= _LEAST_FOUND_IN_LONE_WORD:
        return True
    matching = np.less(mismatch, _MISMATCH_FROM)
    return bool(np.average(matching, weights=sizes) >= _LEAST_MATCHING_SHARE)


def parts_of(attempts: Sequence[Attempt], prompt: Prompt) -> list[tuple[bool, list[Attempt]]]:
    """The reading, cut around its optional phrases. An unjudged word goes with what follows."""
    parts: list[tuple[bool, list[Attempt]]] = []
    waiting: list[Attempt] = []
    for attempt in attempts:
        waiting.append(attempt)
        if attempt.is_judged:
            optional = _is_optional(attempt, prompt)
            if not parts or parts[-1][0] != optional:
                parts.append((optional, []))
            parts[-1][1].extend(waiting)
            waiting.clear()
    if parts:
        parts[-1][1].extend(waiting)
    return parts


def _is_optional(attempt: Attempt, prompt: Prompt) -> bool:
    return attempt.index is not None and bool(prompt.words[attempt.index].optional)
