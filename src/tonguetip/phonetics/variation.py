"""What else a phone may be in correct speech, by a language's ``[[variation]]`` rules.

A rule holds in any of its contexts. A context, such as ``vowel|ɹ _ weak``, lists neighbouring
places in one word, and ``_`` marks the phone itself. A place is tags, with ``|`` for "or" and ``+``
for "and"; tags straight after the ``_`` apply to the phone itself. The tags are:

- a phone, or the value of a feature, or ``consonant``;
- ``#``, the edge of the word;
- ``stressed`` (1 or 2), ``secondary`` (2) and ``unstressed`` (0);
- ``weak``: unstressed, or of unknown stress in a word that may be stressed elsewhere.

Rules read the dictionary's phones, never one another's results.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Tags = frozenset[str]

_EDGE = frozenset({"#"})
_STRESS_TAGS = {
    None: frozenset({"weak"}),
    0: frozenset({"weak", "unstressed"}),
    1: frozenset({"stressed"}),
    2: frozenset({"stressed", "secondary"}),
}


@dataclass(frozen=True, slots=True)
class _Context:
    places: tuple[tuple[Tags, ...], ...]
    focus: int

    def holds(self, word: Sequence[Tags], index: int) -> bool:
        start = index - self.focus
        stop = start + len(self.places)
        if start < 0 or stop > len(word):
            return False
        return all(
            any(wanted <= tags for wanted in place)
            for place, tags in zip(self.places, word[start:stop], strict=True)
        )


class Variation:
    """The compiled rules of one language."""

    def __init__(
        self,
        features: Mapping[str, Mapping[str, str]],
        rules: Iterable[Mapping[str, Any]],
        same_sounds: Iterable[Sequence[str]],
    ) -> None:
        self._tags = {phone: _phone_tags(phone, row) for phone, row in features.items()}
        self._same = {phone: frozenset({phone}) for phone in features}
        self._same |= {phone: frozenset(group) for group in same_sounds for phone in group}
        self._rules: dict[str, list[tuple[_Context, frozenset[str | None]]]] = defaultdict(list)
        known = _EDGE.union(*self._tags.values(), *_STRESS_TAGS.values())
        for rule in rules:
            contexts = [_read_context(text, known) for text in rule["contexts"]]
            for phone, forms in rule["becomes"].items():
                self._rules[phone] += [(context, self._widen(forms)) for context in contexts]

    def allowed(
        self, phones: tuple[str, ...], stress: tuple[int | None, ...]
    ) -> tuple[frozenset[str | None], ...]:
        """The other correct forms of each phone of a word."""
        word = [_EDGE, *_with_stress([self._tags[phone] for phone in phones], stress), _EDGE]
        return tuple(self._forms(phone, word, index) for index, phone in enumerate(phones, 1))

    def _forms(self, phone: str, word: Sequence[Tags], index: int) -> frozenset[str | None]:
        found = [forms for context, forms in self._rules[phone] if context.holds(word, index)]
        return self._widen([phone]).union(*found) - {phone}

    def _widen(self, forms: Iterable[str]) -> frozenset[str | None]:
        """The forms and all that are the same sound, with None for the empty form."""
        return frozenset(same for form in forms for same in (self._same[form] if form else [None]))


def _phone_tags(phone: str, features: Mapping[str, str]) -> Tags:
    kind = "vowel" if features["manner"] == "vowel" else "consonant"
    return frozenset({phone, kind, *features.values()})


def _with_stress(word: Sequence[Tags], stress: Sequence[int | None]) -> list[Tags]:
    """Add stress to each vowel's tags, and infer what can be inferred where it is not given."""
    full_vowels = sum("vowel" in tags and "reduced" not in tags for tags in word)
    has_primary = 1 in stress

    def infer(tags: Tags) -> int | None:
        if has_primary or "reduced" in tags:
            return 0
        return 1 if full_vowels == 1 else None

    return [
        tags | _STRESS_TAGS[infer(tags) if level is None else level] if "vowel" in tags else tags
        for tags, level in zip(word, stress, strict=True)
    ]


def _read_context(text: str, known: Tags) -> _Context:
    items = text.split()
    (focus,) = (index for index, item in enumerate(items) if item.startswith("_"))
    places = tuple(
        tuple(frozenset(option.split("+")) - {""} for option in item.lstrip("_").split("|"))
        for item in items
    )
    if unknown := {tag for place in places for option in place for tag in option} - known:
        raise ValueError(f"the context '{text}' has unknown tags: {', '.join(sorted(unknown))}")
    return _Context(places, focus)
