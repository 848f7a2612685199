from dataclasses import replace

import numpy as np
import pytest

from tonguetip import store
from tonguetip.acoustics.baum_welch import Hmm
from tonguetip.acoustics.hmm import HmmModel
from tonguetip.acoustics.mixtures import Mixtures
from tonguetip.acoustics.states import States
from tonguetip.audio.features import MFCC_SIZE
from tonguetip.errors import ModelError
from tonguetip.text import Lexicon


@pytest.fixture
def model():
    rng, states = np.random.default_rng(0), States(("a", "mʲ"))
    shape = (states.count, 2, MFCC_SIZE)
    mixtures = Mixtures(np.full(shape[:2], 0.5), rng.normal(size=shape), rng.uniform(1, 2, shape))
    lexicon = Lexicon.from_dict({"мя": ["mʲ a"], "а": ["a"]})
    return HmmModel(Hmm(mixtures, np.full(states.count, 0.7)), states, "uk", lexicon)


@pytest.fixture
def path(model, tmp_path):
    model.save(tmp_path / "uk.hmm")
    return tmp_path / "uk.hmm"


def phones(prompt):
    return [[way.phones for way in word.readings[0][0].pronunciations] for word in prompt.words]


def test_a_saved_model_reads_and_hears_the_same(model, path):
    loaded = HmmModel.load(path)
    samples = np.random.default_rng(1).normal(size=8000).astype(np.float32)
    heard = loaded.listen(samples, "uk").log_likelihoods
    assert heard.shape == (50, 7)
    np.testing.assert_array_equal(heard, model.listen(samples, "uk").log_likelihoods)
    assert phones(loaded.read("Мя а", lang=None, lexicon=None)) == [[("mʲ", "a")], [("a",)]]


def test_a_users_entries_replace_and_extend_the_models(model):
    own = Lexicon.from_dict({"мя": ["a a"], "м": ["mʲ"]})
    found = phones(model.read("мя а м", lang="uk", lexicon=own))
    assert found == [[("a", "a")], [("a",)], [("mʲ",)]]
    assert model.lexicon.to_dict() == {"мя": ["mʲ a"], "а": ["a"]}


def test_another_language_is_refused(model):
    with pytest.raises(ModelError, match="knows uk, not 'en'"):
        model.read("а", lang="en", lexicon=None)


@pytest.mark.parametrize(
    "damage",
    [
        lambda stored: stored.arrays.pop("stay"),
        lambda stored: stored.header.pop("phones"),
        lambda stored: stored.header.update(phones=["a"]),
        lambda stored: stored.arrays.update(means=stored.arrays["means"] * np.nan),
        lambda stored: stored.arrays.update(means=stored.arrays["means"][..., :13]),
        lambda stored: stored.arrays.update(variances=-stored.arrays["variances"]),
    ],
)
def test_garbled_contents_are_called_damaged(path, damage):
    stored = store.load_arrays(path, "hmm")
    damage(stored)
    store.save_arrays(path, "hmm", stored.header, stored.arrays)
    with pytest.raises(ModelError, match="is damaged"):
        HmmModel.load(path)


def test_a_newer_model_asks_for_an_upgrade(model, path, monkeypatch):
    with monkeypatch.context() as future:
        future.setattr(store, "FORMAT_VERSION", store.FORMAT_VERSION + 1)
        model.save(path)
    with pytest.raises(ModelError, match="upgrade"):
        HmmModel.load(path)


def test_without_a_lexicon_the_front_end_reads(model, path):
    replace(model, lang="en", lexicon=None).save(path)
    assert phones(HmmModel.load(path).read("2", lang=None, lexicon=None))[0][0] == ("t", "u")
