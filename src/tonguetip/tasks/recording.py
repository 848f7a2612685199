"""Tasks on one recording."""

from tonguetip.assessment.listener import Listener
from tonguetip.audio import Audio, AudioSource, read_audio
from tonguetip.errors import TextError
from tonguetip.results import Alignment, Assessment
from tonguetip.segments import SAMPLE_RATE
from tonguetip.tasks.loading import Location, load_lexicon, load_listener
from tonguetip.text import Prompt


def assess(
    audio: AudioSource,
    text: str | None = None,
    *,
    lang: str | None = None,
    verse: str | None = None,
    lexicon: Location | None = None,
    model: Location | None = None,
) -> Assessment:
    """Score each word and phone of a reading, and say what was heard where a sound was wrong.

    Args:
        audio: a path, a binary file, or ``(samples, rate)``.
        text: what was to be said, as people type it. ``word{p h o n e s}`` fixes a word's phones.
        lang: the language's code; by default it goes by the text's script.
        verse: a Quran reference in place of ``text``; it needs a model that knows Arabic.
        lexicon: a file of pronunciations that replace the dictionary's.
        model: a model to use in place of the default.

    Raises:
        tonguetip.Error: for bad input of any kind.
    """
    listener = load_listener(model)
    return listener.assess(*_inputs(listener, audio, text, lang, verse, lexicon))


def align(
    audio: AudioSource,
    text: str | None = None,
    *,
    lang: str | None = None,
    verse: str | None = None,
    lexicon: Location | None = None,
    model: Location | None = None,
) -> Alignment:
    """Find when each word and phone of a text was said. The arguments are those of `assess`."""
    listener = load_listener(model)
    return listener.align(*_inputs(listener, audio, text, lang, verse, lexicon))


def _inputs(
    listener: Listener,
    audio: AudioSource,
    text: str | None,
    lang: str | None,
    verse: str | None,
    lexicon: Location | None,
) -> tuple[Audio, Prompt]:
    if verse is not None:
        raise TextError("verses need Arabic, which this version does not support")
    if not isinstance(text, str):
        raise TextError("give the text that was to be said, as a string")
    prompt = listener.model.read(text, lang=lang, lexicon=load_lexicon(lexicon))
    return read_audio(audio, rate=SAMPLE_RATE), prompt
