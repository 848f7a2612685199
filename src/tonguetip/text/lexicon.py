"""A user's pronunciation lexicon."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tonguetip.errors import TextError
from tonguetip.text.tokens import fold


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Folded words and their pronunciations, in the lexicon's own symbols."""

    entries: Mapping[str, tuple[tuple[str, ...], ...]]

    @property
    def phones(self) -> tuple[str, ...]:
        """Every symbol used, sorted."""
        return tuple(sorted({s for ways in self.entries.values() for way in ways for s in way}))

    def to_dict(self) -> dict[str, list[str]]:
        """Plain JSON data: each word's pronunciations, with spaces between phones."""
        return {word: [" ".join(way) for way in ways] for word, ways in self.entries.items()}

    @classmethod
    def from_dict(cls, data: Mapping[str, Sequence[str]]) -> "Lexicon":
        """The inverse of `to_dict`."""
        return cls({fold(w): tuple(tuple(way.split()) for way in ways) for w, ways in data.items()})


def read_lexicon(path: str | Path) -> Lexicon:
    """Read a lexicon file."""
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise TextError(f"cannot read {path}: {error.strerror}") from None
    entries: dict[str, list[str]] = {}
    for word, phones in (line.split(maxsplit=1) for line in text.splitlines() if line.strip()):
        entries.setdefault(fold(word.split("(")[0]), []).append(phones)
    return Lexicon.from_dict(entries)
