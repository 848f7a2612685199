"""A confidence for each phone in another recogniser's output."""

import math
import os
from collections.abc import Iterable, Sequence
from numbers import Real
from pathlib import Path

from tonguetip.articulation.confidence import Confidences, rate
from tonguetip.articulation.recognisers import Heads
from tonguetip.articulation.symbols import Alphabet, is_phone, read_labels
from tonguetip.audio import Audio, AudioSource, read_audio
from tonguetip.errors import AudioError, CorpusError
from tonguetip.formats import read_textgrid
from tonguetip.formats.ctm import read_ctm
from tonguetip.segments import SAMPLE_RATE, Segment, frame_count
from tonguetip.tasks.articulation import load_articulation
from tonguetip.tasks.loading import Location

_OVERSHOOT = 0.05  # seconds, for recognisers that pad the last frames
_LISTED = 8


def confidence(
    audio: AudioSource,
    labels: Location | Iterable[Segment | tuple[str, float, float]],
    *,
    lang: str | None = None,
    tier: str | None = None,
    alphabet: Alphabet | None = None,
    heads: Heads | None = None,
    features: str | Sequence[str] | None = None,
    speaker: Location | None = None,
    model: Location | None = None,
) -> Confidences:
    """Say how well the articulation features in a recording bear out each timed phone label.

    Args:
        audio: a path, a binary file, or ``(samples, rate)``.
        labels: a TextGrid or CTM file, or ``(label, start, end)`` in seconds for each phone.
        lang: the language's code; by default the one whose phones the labels are.
        tier: the TextGrid's tier or the CTM's recording; by default the only one, the one named
            "phones", or the one named like the audio file.
        alphabet: "ipa", which takes in ARPAbet, or "table"; by default the first that fits.
        heads: "neural" or "gmm"; by default "gmm" only for a ``speaker``.
        features: the feature sets to weigh, or "pairs" for the five pairs; by default all.
        speaker: a profile from `adapt`.
        model: a folder of models to use in place of the default.

    Raises:
        tonguetip.Error: for bad input of any kind.
    """
    if isinstance(labels, str | os.PathLike):
        given = _read(Path(labels), tier, audio)
    else:
        given = tuple(map(_segment, labels))
    if not (segments := [segment for segment in given if is_phone(segment.label)]):
        raise CorpusError("the labels hold no phones")
    lang, phones = read_labels([s.label for s in segments], lang=lang, alphabet=alphabet)
    heads = heads or ("neural" if speaker is None else "gmm")
    system = load_articulation(model, lang, heads, speaker)
    weighting, sound = system.weighting(features), read_audio(audio, rate=SAMPLE_RATE)
    _check_fit(segments, sound)
    hearing = system.recogniser.hear(sound.samples)
    rated = tuple(rate(s, phones[s.label], hearing, weighting) for s in segments)
    return Confidences.of(lang, heads, sound.duration, rated)


def _read(path: Path, tier: str | None, audio: AudioSource) -> tuple[Segment, ...]:
    is_textgrid = path.suffix.lower() == ".textgrid"
    tiers = read_textgrid(path) if is_textgrid else read_ctm(path)
    if tier is None and len(tiers) < 2:
        return next(iter(tiers.values()), ())
    own = Path(audio).stem if isinstance(audio, str | os.PathLike) else None
    usual = (name for name in tiers if name.lower() in ("phones", "phone") or name == own)
    name = next(usual, None) if tier is None else tier
    if name not in tiers:
        listed = ", ".join(map(repr, list(tiers)[:_LISTED])) + " ..." * (len(tiers) > _LISTED)
        kind = "tiers" if is_textgrid else "recordings"
        raise CorpusError(f"{path} has the {kind} {listed}: name one of them as the tier")
    return tiers[name]


def _segment(item: object) -> Segment:
    match item:
        case Segment(str(label), Real() as start, Real() as end):
            return Segment(label, float(start), float(end))
        case (str(label), Real() as start, Real() as end):
            return Segment(label, float(start), float(end))
    raise CorpusError(f"{item!r} is not a label with its start and end in seconds")


def _check_fit(segments: Sequence[Segment], audio: Audio) -> None:
    if not frame_count(len(audio.samples)):
        raise AudioError("the recording is shorter than one frame of 10 ms")
    for segment in segments:
        where = f"the label {segment.label!r} runs from {segment.start:g} to {segment.end:g} s"
        if not 0 <= segment.start <= segment.end < math.inf:
            raise CorpusError(f"{where}, which is not a stretch of time")
        if segment.end > audio.duration + _OVERSHOOT:
            raise CorpusError(f"{where}, but the recording ends at {audio.duration:g} s")
