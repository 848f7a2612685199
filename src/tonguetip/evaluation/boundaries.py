"""Word and phone boundaries against TIMIT's."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from tonguetip.phonetics import inventory
from tonguetip.segments import Segment

_NOT_PHONES = {"h#", "pau", "epi", "q"}
_RELEASES = {"b": "b", "d": "d jh", "g": "g", "p": "p", "t": "t ch", "k": "k"}
_ALLOPHONES = {
    **{"ax": "ah", "ax-h": "ah", "axr": "er", "ix": "ih", "ux": "uw", "hv": "hh", "dx": "t"},
    **{"el": "l", "em": "m", "en": "n", "nx": "n", "eng": "ng"},
}
_UNSTRESSED = {"ə": "ʌ", "ɚ": "ɝ"}


def fold_timit(phones: Sequence[Segment]) -> list[Segment]:
    """TIMIT's phones in our symbols: a closure joins its release; pauses and glottal stops go."""
    folded: list[Segment] = []
    releases: list[str] = []
    for phone in phones:
        start = folded.pop().start if phone.label in releases else phone.start
        label = _ALLOPHONES.get(phone.label, phone.label).removesuffix("cl")
        releases = _RELEASES[label].split() if phone.label.endswith("cl") else []
        if label not in _NOT_PHONES:
            folded.append(Segment(inventory("en").parse(label.upper())[0], start, phone.end))
    return folded


def boundary_errors(found: Sequence[Segment], truth: Sequence[Segment]) -> list[float]:
    """Seconds by which the start and the end of each segment miss, where the labels agree."""
    ours, theirs = ([_comparable(s.label) for s in segments] for segments in (found, truth))
    errors = []
    for i, j, size in SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks():
        for a, b in zip(found[i : i + size], truth[j : j + size], strict=True):
            errors += [a.start - b.start, a.end - b.end]
    return errors


def _comparable(label: str) -> str:
    return "".join(c for c in _UNSTRESSED.get(label, label).lower() if c.isalnum())
