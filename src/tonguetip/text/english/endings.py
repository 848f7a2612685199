"""Regular English endings: how they are spelled, and how they sound after a given phone."""

from collections.abc import Iterator

MIN_STEM = 3

_SIBILANTS = ("s", "z", "ʃ", "ʒ", "tʃ", "dʒ")
_VOICELESS = ("p", "t", "k", "f", "θ", "s", "ʃ", "tʃ")
_FIXED = {
    "'ll": ["AH0 L", "L"],
    "'ve": ["AH0 V", "V"],
    "'re": ["ER0"],
    "'d": ["AH0 D", "D"],
    "ing": ["IH0 NG"],
    "in'": ["IH0 N", "AH0 N"],
    "er": ["ER0"],
    "ers": ["ER0 Z"],
    "est": ["AH0 S T", "IH0 S T"],
    "ness": ["N AH0 S", "N IH0 S"],
    "less": ["L AH0 S", "L IH0 S"],
    "ment": ["M AH0 N T"],
    "ful": ["F AH0 L"],
}
_ENDINGS = ("'s", "s", "es", "ed", "ly", *_FIXED)


def stems(word: str) -> Iterator[tuple[str, str]]:
    """Each (stem, ending) that the word could be spelled from, the likeliest first."""
    for ending in _ENDINGS:
        stem = word.removesuffix(ending)
        if stem == word or not stem:
            continue
        if ending[0] == "'":
            yield stem, ending
        elif len(stem) >= MIN_STEM and not (ending == "s" and stem[-1] == "s"):
            yield from ((spelling, ending) for spelling in _unchanged(stem, ending))


def sounds(ending: str, last_phone: str) -> list[str]:
    """The ending's pronunciations, in ARPAbet, after a stem's last phone."""
    if ending in _FIXED:
        return _FIXED[ending]
    if ending == "ly":
        return ["IY0" if last_phone == "l" else "L IY0"]
    alike, voiceless, voiced = (("t", "d"), "T", "D") if ending == "ed" else (_SIBILANTS, "S", "Z")
    if last_phone in alike:
        return [f"IH0 {voiced}", f"AH0 {voiced}"]
    return [voiceless if last_phone in _VOICELESS else voiced]


def _unchanged(stem: str, ending: str) -> list[str]:
    """The stem before it lost an e, doubled a consonant or turned y to i."""
    if stem[-1] == "i" and ending != "s":
        return [stem[:-1] + "y", stem]
    if ending == "es":
        return [stem] if stem.endswith(("s", "x", "z", "ch", "sh", "o")) else []
    if ending[0] not in "ei":
        return [stem]
    return [stem, stem[:-1]] if stem[-1] == stem[-2] else [stem + "e", stem]
