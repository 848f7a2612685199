"""pocketsphinx as an aligner, with the settings under which it fails least."""

import re

import numpy as np
from pocketsphinx import Decoder

from tonguetip.audio import Audio
from tonguetip.phonetics import inventory
from tonguetip.results import Alignment, Phone, Word
from tonguetip.segments import seconds


class Pocketsphinx:
    """Its two passes: words, then phones."""

    def __init__(self) -> None:
        self._decoder = Decoder(lm=None, bestpath=False, loglevel="FATAL")

    def run(self, pcm: bytes, text: str) -> bool:
        """Align 16-bit samples at 16 kHz; False if a word is unknown or no path is found."""
        try:
            self._decoder.set_align_text(" ".join(re.findall(r"[a-z']+", text.lower())))
            self._decode(pcm)
            self._decoder.set_alignment()
            self._decode(pcm)
        except RuntimeError:
            return False
        return True

    def align(self, audio: Audio, text: str) -> Alignment:
        """The alignment in our types, with no words if it failed."""
        words = []
        for word in self._decoder.get_alignment() if self.run(to_pcm(audio), text) else ():
            if word.name[0] not in "<[":
                phones = tuple(Phone(inventory("en").parse(p.name)[0], *_span(p)) for p in word)
                words.append(Word(word.name.split("(")[0], "spoken", *_span(word), phones))
        return Alignment("ok", "en", audio.duration, tuple(words))

    def _decode(self, pcm: bytes) -> None:
        self._decoder.start_utt()
        self._decoder.process_raw(pcm, full_utt=True)
        self._decoder.end_utt()


def to_pcm(audio: Audio) -> bytes:
    return np.clip(audio.samples * 32768, -32768, 32767).astype("<i2").tobytes()


def _span(entry) -> tuple[float, float]:
    return seconds(entry.start), seconds(entry.start + entry.duration)
