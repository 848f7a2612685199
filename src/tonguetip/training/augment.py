"""Making one recording sound like many: other voices, rates, rooms, noises and channels."""

import io
from collections.abc import Sequence

import av
import numpy as np
from scipy import fft

from tonguetip.audio import read_audio
from tonguetip.segments import SAMPLE_RATE

# Below 32 kHz the mp3 writer records a wrong delay, which would shift the sound off its labels.
_CODECS = (("mp3", "libmp3lame", 32_000), ("ogg", "libopus", 16_000), ("wav", "pcm_mulaw", 8_000))
_ROOM_TAIL = SAMPLE_RATE // 2


class Augmenter:
    """Draws random conditions from recordings of noise and from room impulse responses."""

    def __init__(
        self, noises: Sequence[np.ndarray], rooms: Sequence[np.ndarray], rng: np.random.Generator
    ) -> None:
        self.rng = rng
        self._noises = noises
        self._rooms = [room[np.abs(room).argmax() :][:_ROOM_TAIL] for room in rooms]

    def apply(self, samples: np.ndarray, speed: float) -> tuple[np.ndarray, float]:
        """The samples played about ``speed`` times as fast, somewhere else; and the exact speed.

        Speed scales pitch and formants together, as a shorter vocal tract does.
        """
        size = fft.next_fast_len(len(samples) + _ROOM_TAIL, real=True)
        new_size = fft.next_fast_len(round(size / speed / 1.005), real=True)
        spectrum = np.zeros(new_size // 2 + 1, np.complex64)
        source = fft.rfft(samples, size)[: len(spectrum)]
        spectrum[: len(source)] = source
        if self._chance(0.25):
            spectrum *= fft.rfft(self._room(), new_size)
        spectrum *= self._microphone(len(spectrum))
        changed = fft.irfft(spectrum, new_size)[: len(samples) * new_size // size]
        if self._chance(0.5):
            level = changed.std() * 10 ** (-self.rng.uniform(6, 40) / 20)
            changed += level * self.noise(len(changed))
        return self._channel(changed / (np.abs(changed).max() + 1e-9)), size / new_size

    def noise(self, length: int) -> np.ndarray:
        """Noise of unit variance: a real one, or hiss of some colour."""
        if self._chance(0.3):
            slope = np.linspace(0.01, 1, length // 2 + 1, dtype=np.float32) ** -self.rng.random()
            noise = fft.irfft(
                fft.rfft(self.rng.standard_normal(length, np.float32)) * slope, length
            )
        else:
            source = self._noises[int(self.rng.integers(len(self._noises)))]
            noise = np.resize(source[self.rng.integers(len(source) // 2) :], length)
        return np.asarray(noise / (noise.std() + 1e-9), np.float32)

    def _chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def _room(self) -> np.ndarray:
        """A measured response, or decaying noise, at some distance from the speaker."""
        if self._chance(0.5):
            tail = self._rooms[self.rng.integers(len(self._rooms))].copy()
        else:
            decay = np.log(1000) / (self.rng.uniform(0.15, 0.7) * SAMPLE_RATE)
            tail = self.rng.standard_normal(_ROOM_TAIL) * np.exp(-decay * np.arange(_ROOM_TAIL))
        tail *= 10 ** (self.rng.uniform(-18, 2) / 20) / np.linalg.norm(tail)
        tail[0] = 1
        return tail.astype(np.float32)

    def _microphone(self, bins: int) -> np.ndarray:
        """A smooth random response, sometimes with a telephone's or a cheap recorder's band."""
        hertz = np.linspace(0, SAMPLE_RATE / 2, bins, dtype=np.float32)
        knots = [0, 200, 500, 1000, 2000, 3500, 5500, 8000]
        gain = np.interp(hertz, knots, 10 ** (self.rng.normal(0, 3.5, len(knots)) / 20))
        if self._chance(0.12):
            gain *= np.clip((self.rng.uniform(3500, 7500) - hertz) / 200, 0, 1)
        if self._chance(0.1):
            gain *= np.minimum(hertz / self.rng.uniform(100, 400), 1) ** 4
        return np.asarray(gain, np.float32)

    def _channel(self, samples: np.ndarray) -> np.ndarray:
        if self._chance(0.05):
            samples = np.clip(samples * self.rng.uniform(1.5, 6), -1, 1)
        if self._chance(0.08):
            codec = _CODECS[self.rng.integers(len(_CODECS))]
            coded = _through_codec(samples * 0.7, *codec)[: len(samples)]
            samples = np.pad(coded, (0, len(samples) - len(coded)))
        return samples


def _through_codec(samples: np.ndarray, container: str, codec: str, rate: int) -> np.ndarray:
    file = io.BytesIO()
    with av.open(file, "w", format=container) as output:
        stream = output.add_stream(codec, rate=rate, layout="mono")
        if not isinstance(stream, av.AudioStream):
            raise TypeError(f"{codec} is no audio codec")
        stream.cctx.bit_rate = 32_000
        stream.cctx.options = {"compression_level": "3"}
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "flt", "mono")
        frame.sample_rate, frame.pts = SAMPLE_RATE, 0
        output.mux([*stream.encode(frame), *stream.encode(None)])
    file.seek(0)
    return read_audio(file, rate=SAMPLE_RATE).samples
