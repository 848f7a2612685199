"""Decoding and resampling with FFmpeg, through PyAV."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, groupby
from typing import IO

import av
import numpy as np
from av.container import InputContainer

from tonguetip.audio.blocks import BLOCK, Samples, Stream, to_float
from tonguetip.errors import AudioError

# Only formats that hold their own sound. Playlists and scripts name other files and addresses.
_FORMATS = (
    "aac,ac3,aiff,amr,ape,asf,au,avi,caf,eac3,flac,flv,matroska,mov,mp3,mpeg,mpegts,"
    "nistsphere,ogg,w64,wav,wv"
)
_OPTIONS = {"format_whitelist": _FORMATS, "protocol_whitelist": "none"}


class _Nameless:
    """A file without its name, so that FFmpeg goes by the content alone."""

    def __init__(self, file: IO[bytes]) -> None:
        self.read, self.seek, self.tell = file.read, file.seek, file.tell


@contextmanager
def open_encoded(file: IO[bytes]) -> Iterator[Stream]:
    """The first sound track of a file in any of the supported formats."""
    try:
        with _open(file) as container:
            track = container.streams.audio[0]
            rate, channels = track.rate, track.channels

        def blocks() -> Iterator[Samples]:
            with _open(file) as container:
                yield from _gathered(container.decode(audio=0), rate, channels)

        yield Stream(rate, channels, blocks)
    except av.FFmpegError as error:
        raise AudioError(f"it is not audio, or is damaged ({error.strerror})") from None


def resampled(pieces: Iterable[Samples], source_rate: int, rate: int) -> Iterator[Samples]:
    """Consecutive pieces of mono sound at another rate, with no delay."""
    resampler = av.AudioResampler("flt", "mono", rate)
    for frame in chain((_frame(piece, source_rate) for piece in pieces), [None]):
        for result in resampler.resample(frame):
            yield result.to_ndarray()[0]


def _open(file: IO[bytes]) -> InputContainer:
    file.seek(0)
    container = av.open(_Nameless(file), "r", container_options=_OPTIONS)
    if not container.streams.audio:
        container.close()
        raise AudioError("it has no sound track")
    return container


def _frame(piece: Samples, rate: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(piece)[None], "flt", "mono")
    frame.sample_rate = rate
    return frame


def _gathered(frames: Iterable[av.AudioFrame], rate: int, channels: int) -> Iterator[Samples]:
    for _, run in groupby(frames, lambda f: (f.format.name, f.layout.name, f.sample_rate)):
        converter = av.AudioResampler("flt", f"{channels}c", rate, frame_size=BLOCK)
        for frame in chain(run, [None]):
            for result in converter.resample(frame):
                yield to_float(result.to_ndarray()).reshape(-1, channels)
