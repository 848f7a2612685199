import io
from types import SimpleNamespace

import av
import numpy as np
import pytest


@pytest.fixture
def sweep():
    """A rising tone that is the same sound at any rate, and matches no shifted copy of itself."""

    def make(rate, seconds=2):
        time = np.arange(int(rate * seconds)) / rate
        envelope = 0.4 * np.sin(np.pi * time / seconds) ** 2
        return (envelope * np.sin(2 * np.pi * (200 * time + 300 * time**2))).astype(np.float32)

    return make


@pytest.fixture
def encode():
    """Samples of shape (n,) or (n, channels) as a file's bytes; ``live`` as written to a pipe."""

    def make(samples, rate, container, codec, *, live=False, video=False, options=None):
        content = io.BytesIO()
        layout = f"{1 if samples.ndim == 1 else samples.shape[1]}c"
        target = SimpleNamespace(write=content.write) if live else content
        with av.open(target, "w", format=container, container_options=options) as file:
            pictures = file.add_stream("mpeg4", rate=5, width=16, height=16) if video else None
            track = file.add_stream(codec, rate=rate, layout=layout, options={"strict": "-2"})
            frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), "flt", layout)
            frame.sample_rate, frame.pts = rate, 0
            file.mux(track.encode(frame) + track.encode(None))
            if pictures:
                black = np.zeros((16, 16, 3), np.uint8)
                for _ in range(20):
                    file.mux(pictures.encode(av.VideoFrame.from_ndarray(black, "rgb24")))
                file.mux(pictures.encode(None))
        return content.getvalue()

    return make
