"""Labelled stretches of time, and the one rule that links samples, frames and seconds.

Frame ``k`` covers the samples ``[k * HOP, (k + 1) * HOP)`` at ``SAMPLE_RATE``; its analysis window
is centred on that stretch. A last, partial frame is dropped, so no time lies beyond the recording.
"""

from dataclasses import dataclass

SAMPLE_RATE = 16_000
FRAME_RATE = 100
HOP = SAMPLE_RATE // FRAME_RATE


@dataclass(frozen=True, slots=True)
class Segment:
    """A label over a stretch of time, in seconds."""

    label: str
    start: float
    end: float


def frame_count(samples: int) -> int:
    """Number of frames in that many samples at ``SAMPLE_RATE``."""
    return samples // HOP


def seconds(frame: float) -> float:
    """Time at which a frame starts, to the millisecond."""
    return round(frame / FRAME_RATE, 3)
