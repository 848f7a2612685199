from itertools import groupby, product

import numpy as np

from tonguetip.assessment.alternatives import DROPPED, alternatives


def spikes(*classes):
    """Posteriors of five classes, sure of each given class in turn, between blanks."""
    steps = [0, *(step for number in classes for step in (number, 0, 0))]
    return np.log(np.where(np.arange(5) == np.array(steps)[:, None], 1 - 4e-5, 1e-5))


def test_one_phone_agrees_with_summing_every_ctc_path():
    posteriors = np.random.default_rng(0).dirichlet([1, 1, 1], size=5)
    posteriors[:, 0] += 3
    posteriors /= posteriors.sum(axis=1, keepdims=True)
    likelihoods = np.zeros(3)
    for path in product(range(3), repeat=5):
        labels = [label for label, _ in groupby(path) if label]
        if len(labels) <= 1:
            likelihoods[sum(labels)] += posteriors[range(5), path].prod()
    found = np.exp(alternatives(np.log(posteriors), [1])[0])
    np.testing.assert_allclose(found, likelihoods / likelihoods.sum(), rtol=0.01)


def test_a_substitution_is_named_and_its_neighbours_stay_sure():
    found = alternatives(spikes(1, 4, 3), [1, 2, 3])
    assert found.argmax(axis=1).tolist() == [1, 4, 3]
    assert found[1, 2] < -5
    assert min(found[0, 1], found[2, 3]) > -1


def test_a_dropped_phone_is_found():
    assert alternatives(spikes(1, 3), [1, 2, 3]).argmax(axis=1).tolist() == [1, DROPPED, 3]


def test_more_phones_than_steps_still_give_posteriors():
    found = alternatives(spikes(), [1, 2, 3, 4] * 5)
    np.testing.assert_allclose(np.exp(found).sum(axis=1), 1, rtol=1e-4)
