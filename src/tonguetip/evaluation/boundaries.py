"""Word and phone boundaries against those that TIMIT's phoneticians placed."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher

from tonguetip.evaluation.figures import Align, Figure, mean, share
from tonguetip.formats import TimedUtterance
from tonguetip.phonetics import inventory
from tonguetip.results import Phone, Word
from tonguetip.segments import SAMPLE_RATE, Segment

_NOT_PHONES = {"h#", "pau", "epi", "q"}
_RELEASES = {"bcl": "b", "dcl": "d jh", "gcl": "g", "pcl": "p", "tcl": "t ch", "kcl": "k"}
_ALLOPHONES = {
    "ax": "ah",
    "ax-h": "ah",
    "axr": "er",
    "ix": "ih",
    "ux": "uw",
    "hv": "hh",
    "dx": "t",
    "el": "l",
    "em": "m",
    "en": "n",
    "nx": "n",
    "eng": "ng",
}
_UNSTRESSED = {"ə": "ʌ", "ɚ": "ɝ"}
_CLOSE = 20.0


def boundary_figures(utterances: Iterable[TimedUtterance], align: Align) -> list[Figure]:
    """Errors at both ends of each word, and of each phone on which both transcriptions agree."""
    words: list[float] = []
    phones: list[float] = []
    expected = 0
    for timed in utterances:
        result = align(
            timed.utterance.read(rate=SAMPLE_RATE), " ".join(w.label for w in timed.words)
        )
        spoken = [word for word in result.words if word.status == "spoken"]
        words += _errors(_segments((word.text, word) for word in spoken), timed.words)
        found = _segments((p.phone, p) for word in spoken for p in word.phones)
        phones += _errors(found, fold_timit(timed.phones))
        expected += 2 * len(timed.words)
    return [
        mean("mean word boundary error", words, "ms"),
        share("word boundaries within 20 ms", (error <= _CLOSE for error in words)),
        share("word boundaries that got no time", (n >= len(words) for n in range(expected))),
        mean("mean phone boundary error", phones, "ms"),
        share("phone boundaries within 20 ms", (error <= _CLOSE for error in phones)),
    ]


def fold_timit(phones: Sequence[Segment]) -> list[Segment]:
    """TIMIT's phones in our symbols: a closure joins its release; pauses and glottal stops go."""
    folded: list[Segment] = []
    releases: list[str] = []
    for phone in phones:
        start = folded.pop().start if phone.label in releases else phone.start
        releases = _RELEASES.get(phone.label, "").split()
        label = releases[0] if releases else _ALLOPHONES.get(phone.label, phone.label)
        if label not in _NOT_PHONES:
            folded.append(Segment(inventory("en").parse(label.upper())[0], start, phone.end))
    return folded


def _segments(labelled: Iterable[tuple[str, Word | Phone]]) -> list[Segment]:
    return [Segment(label, unit.start or 0, unit.end or 0) for label, unit in labelled]


def _errors(found: Sequence[Segment], truth: Sequence[Segment]) -> Iterator[float]:
    """Milliseconds by which each start and end miss, where the labels agree."""
    ours, theirs = ([_comparable(s.label) for s in segments] for segments in (found, truth))
    for i, j, size in SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks():
        for a, b in zip(found[i : i + size], truth[j : j + size], strict=True):
            yield from (round(1000 * abs(miss), 3) for miss in (a.start - b.start, a.end - b.end))


def _comparable(label: str) -> str:
    return "".join(c for c in _UNSTRESSED.get(label, label).lower() if c.isalnum())
