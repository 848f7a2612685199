from pathlib import Path

import numpy as np
import pytest

from tonguetip.acoustics.neural import NeuralModel
from tonguetip.formats import read_corpus
from tonguetip.store import SHIPPED
from tonguetip.text import read_prompt
from tonguetip.training.augment import Augmenter
from tonguetip.training.labels import Recording, label


@pytest.fixture(scope="session")
def model():
    return NeuralModel(SHIPPED / "encoder-en.onnx")


@pytest.fixture(scope="session")
def labelled(model):
    """The examples by name, aligned by the shipped model."""
    recordings = [
        Recording(u.name, "voice", u.read().samples, read_prompt(u.text))
        for u in read_corpus(Path(__file__).parents[2] / "examples")
    ]
    return {
        r.name: label(r, model.listen(r.samples, "en").log_likelihoods, model.states("en"))
        for r in recordings
    }


@pytest.fixture
def augmenter():
    rng = np.random.default_rng(0)
    room = rng.standard_normal(2000).astype(np.float32) * np.geomspace(1, 1e-3, 2000, dtype="f")
    return Augmenter([rng.standard_normal(8000).astype(np.float32)], [room], rng)
