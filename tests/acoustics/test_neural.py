from pathlib import Path

import numpy as np
import pytest

from tonguetip.acoustics.neural import STEP, WINDOW_FRAMES, NeuralModel, windows
from tonguetip.acoustics.phone_loop import free_phones
from tonguetip.audio import read_audio
from tonguetip.errors import ModelError
from tonguetip.store import SHIPPED

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def model():
    return NeuralModel(SHIPPED / "encoder-en.onnx")


@pytest.mark.parametrize("frames", [1, 7, 160, 161, 1000, 1001, 1841, 2999, 360_001, 1_440_000])
def test_windows_answer_for_every_frame_once(frames):
    done = 0
    for seen, kept in windows(0, frames):
        assert seen.start <= kept.start == done < kept.stop <= seen.stop <= frames
        assert seen.stop - seen.start <= WINDOW_FRAMES
        assert seen.start % STEP == kept.start % STEP == 0
        done = kept.stop
    assert done == frames


def test_it_hears_phones_with_no_text(model):
    heard = model.listen(read_audio(EXAMPLES / "vowels.wav").samples, "en")
    phones = " ".join(p for p, _, _ in free_phones(heard.log_likelihoods, model.states("en")))
    assert "b ɔɪ f aʊ n" in phones
    assert "ɡ ʊ d b ʊ k" in phones


def test_a_long_recording_sounds_like_its_parts(model):
    samples = read_audio(EXAMPLES / "correct.wav").samples[: 320 * 129]
    alone = model.listen(samples, "en").states.argmax(axis=1)
    joined = model.listen(np.tile(samples, 12), "en").states.argmax(axis=1).reshape(12, -1)
    owners = model.states("en").owners
    assert ((owners[joined] == owners[alone]).mean(axis=1) > 0.9).all()


def test_a_language_that_it_lacks_is_named(model):
    with pytest.raises(ModelError, match="knows en, not 'uk'"):
        model.states("uk")
