import numpy as np
import pytest

from tonguetip.audio import Audio, write_audio


@pytest.fixture
def tree(tmp_path):
    """Write files from {name: text or bytes}. None stands for 2 s of audio, a rising ramp."""

    def make(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                write_audio(path, Audio(np.linspace(-1, 1, 32_000, dtype=np.float32), 16_000))
            else:
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path

    return make
