import numpy as np
import pytest
from hmmlearn.hmm import GMMHMM
from scipy.special import logsumexp, softmax
from scipy.stats import norm

from tonguetip.acoustics.mixtures import Mixtures


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def mixtures(rng):
    shape = (4, 3, 5)
    weights = rng.dirichlet(np.full(3, 4.0), 4)
    return Mixtures(weights, rng.normal(size=shape), rng.uniform(0.3, 2, shape))


def joint(mixtures, features):
    """(frames, states, components) log(weight N(x)), by scipy."""
    each = norm.logpdf(features[:, None, None], mixtures.means, np.sqrt(mixtures.variances))
    return each.sum(axis=3) + np.log(mixtures.weights)


@pytest.mark.parametrize("frames", [0, 1, 256, 600])
@pytest.mark.parametrize("spread", [1, 100])
def test_likelihoods_are_scipys(mixtures, rng, frames, spread):
    features = rng.normal(0, spread, (frames, 5)).astype(np.float32)
    expected = logsumexp(joint(mixtures, features), axis=2)
    np.testing.assert_allclose(mixtures.log_likelihoods(features), expected, rtol=1e-5)


def test_likelihoods_are_hmmlearns(mixtures, rng):
    features = rng.normal(size=(50, 5)).astype(np.float32)
    peer = GMMHMM(4, 3, covariance_type="diag")
    peer.startprob_, peer.transmat_ = np.eye(4)[2], np.eye(4)
    peer.weights_, peer.means_, peer.covars_ = mixtures.weights, mixtures.means, mixtures.variances
    ours = mixtures.log_likelihoods(features)[:, 2].sum()
    assert ours == pytest.approx(peer.score(features), rel=1e-5)


def test_statistics_are_the_weighted_sums(mixtures, rng):
    features = rng.normal(size=(30, 5)).astype(np.float32)
    occupancy = rng.dirichlet(np.ones(4), 30)
    frames, states = np.indices(occupancy.shape).reshape(2, -1)
    seen = mixtures.new_statistics()
    mixtures.accumulate(seen, features, frames, states, occupancy.ravel())
    shares = occupancy[..., None] * softmax(joint(mixtures, features), axis=2)
    for found, power in ((seen.counts[..., None], 0), (seen.sums, 1), (seen.squares, 2)):
        expected = np.einsum("tsm,td->smd", shares, features**power)
        np.testing.assert_allclose(np.broadcast_to(found, expected.shape), expected, atol=2e-3)


def fitted(mixtures, features, passes, floor=1e-3):
    frames = np.arange(len(features))
    for _ in range(passes):
        seen = mixtures.new_statistics()
        mixtures.accumulate(seen, features, frames, np.zeros_like(frames), np.ones(len(frames)))
        mixtures = mixtures.reestimated(seen, variance_floor=np.array([floor]))
    return mixtures


STANDARD = Mixtures(np.ones((2, 1)), np.zeros((2, 1, 1)), np.ones((2, 1, 1)))


def test_a_split_finds_two_planted_clusters(rng):
    features = np.float32(np.vstack([rng.normal(-3, 0.5, (1000, 1)), rng.normal(2, 1, (3000, 1))]))
    found = fitted(fitted(STANDARD, features, 1).split(2), features, 60)
    np.testing.assert_allclose(found.weights[0], [0.75, 0.25], atol=0.01)
    np.testing.assert_allclose(found.means[0, :, 0], [2, -3], atol=0.06)
    np.testing.assert_allclose(found.variances[0, :, 0], [1, 0.25], rtol=0.1)


def test_variances_are_floored_and_an_unseen_state_is_kept():
    found = fitted(STANDARD, np.full((5000, 1), 3, np.float32), 2, floor=0.1)
    np.testing.assert_allclose(found.means.ravel(), [3, 0], atol=1e-3)
    np.testing.assert_allclose(found.variances.ravel(), [0.1, 1])


@pytest.mark.parametrize("components", [3, 4, 6])
def test_splitting_keeps_each_states_weight_and_mean(mixtures, components):
    grown = mixtures.split(components)
    assert grown.means.shape == grown.variances.shape == (4, components, 5)
    np.testing.assert_allclose(grown.weights.sum(axis=1), 1)
    means = [np.einsum("sm,smd->sd", m.weights, m.means) for m in (grown, mixtures)]
    np.testing.assert_allclose(*means)


def test_the_heaviest_component_is_split_first(mixtures):
    np.testing.assert_allclose(mixtures.split(4).weights[:, 3], mixtures.weights.max(axis=1) / 2)
