"""Reading, resampling and writing sound."""

from tonguetip.audio.recording import (
    Audio,
    AudioSource,
    read_audio,
    resample,
    write_audio,
)

__all__ = ["Audio", "AudioSource", "read_audio", "resample", "write_audio"]
