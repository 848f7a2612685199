import numpy as np
import pytest

from tonguetip.acoustics.baum_welch import Example, flat_start, reestimate, schedule, train
from tonguetip.errors import CorpusError
from tonguetip.search import GraphBuilder, viterbi
from tonguetip.search.graph import START

MEANS = np.array([[-6, 0, 0], [1, 3, 0], [1, -3, 0], [2, 0, 4], [2, 0, -4]], float)
STAY = np.array([0.9, 0.8, 0.6, 0.85, 0.7])
DEVIATION = 0.7


def chain(columns):
    builder = GraphBuilder()
    final = builder.junction()
    builder.chain(START, final, list(columns))
    return builder.build(final)


@pytest.fixture(scope="module")
def planted():
    """Examples drawn from the model above, and the state of each of their frames."""
    rng = np.random.default_rng(1)
    examples, paths = [], []
    for _ in range(200):
        columns = [0, *1 + rng.permutation(4)[: rng.integers(2, 5)], 0]
        paths.append(np.repeat(columns, rng.geometric(1 - STAY[columns])))
        features = rng.normal(MEANS[paths[-1]], DEVIATION).astype(np.float32)
        examples.append(Example(features, chain(columns)))
    return examples, paths


@pytest.fixture(scope="module")
def learned(planted):
    return list(train(planted[0], len(MEANS), components=1))[-1].hmm


def test_each_pass_raises_the_likelihood(planted):
    hmm, scores = flat_start(planted[0], len(MEANS)), []
    for _ in range(4):
        done = reestimate(hmm, planted[0], variance_floor=np.full(3, 0.01))
        hmm = done.hmm
        scores.append(done.log_likelihood)
    assert (np.diff(scores) > 0).all()


def test_the_planted_model_is_recovered(learned):
    np.testing.assert_allclose(learned.mixtures.means[:, 0], MEANS, atol=0.12)
    np.testing.assert_allclose(learned.mixtures.variances, DEVIATION**2, rtol=0.25)
    np.testing.assert_allclose(learned.stay, STAY, atol=0.05)


def test_the_planted_boundaries_are_recovered(planted, learned):
    found = [
        e.graph.columns[viterbi(e.graph, learned.mixtures.log_likelihoods(e.features)).nodes]
        for e in planted[0]
    ]
    assert (np.concatenate(found) == np.concatenate(planted[1])).mean() > 0.998


@pytest.mark.parametrize(("components", "sizes"), [(1, [1]), (3, [1, 2, 3]), (8, [1, 2, 4, 8])])
def test_mixtures_double_up_to_the_size_asked_for(planted, components, sizes):
    passes = train(planted[0][:10], len(MEANS), components=components)
    found = [done.hmm.mixtures.weights.shape[1] for done in passes]
    assert found == schedule(components)
    assert sorted(set(found)) == sizes


TOO_SHORT = Example(np.zeros((2, 3), np.float32), chain([0, 1, 2]))


def test_an_example_with_no_path_is_named_and_changes_nothing(planted, learned):
    floor, some = np.full(3, 0.01), planted[0][:3]
    clean = reestimate(learned, some, variance_floor=floor)
    done = reestimate(learned, [some[0], TOO_SHORT, *some[1:]], variance_floor=floor)
    assert (done.unaligned, done.log_likelihood) == ((1,), clean.log_likelihood)
    np.testing.assert_array_equal(done.hmm.mixtures.means, clean.hmm.mixtures.means)


def test_no_path_at_all_is_an_error():
    with pytest.raises(CorpusError, match="long enough"):
        list(train([TOO_SHORT], len(MEANS), components=1))
