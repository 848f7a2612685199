from itertools import pairwise

import numpy as np
import pytest
from hmmlearn.hmm import GaussianHMM

from tonguetip.search import GraphBuilder, forward_backward, viterbi
from tonguetip.search.graph import JUNCTION, START


def random_graph(rng):
    """Alternative chains, optional arcs and a way back, between four junctions."""
    builder = GraphBuilder()
    junctions = [START] + [builder.junction() for _ in range(3)]
    for source, target in pairwise(junctions):
        for _ in range(rng.integers(1, 3)):
            builder.chain(
                source, target, list(rng.integers(4, size=rng.integers(1, 3))), rng.normal()
            )
        if rng.random() < 0.5:
            builder.arc(source, target, rng.normal())
    builder.chain(junctions[2], junctions[1], [rng.integers(4)], rng.normal())
    return builder.build(junctions[-1])


def every_path(graph, emissions, node=START, states=(), arcs=(), score=0.0):
    if node == graph.final and len(states) == len(emissions):
        yield score, states, arcs
    for arc in range(graph.offsets[node], graph.offsets[node + 1]):
        target, reached = graph.targets[arc], score + float(graph.weights[arc])
        if graph.columns[target] == JUNCTION:
            yield from every_path(graph, emissions, target, states, (*arcs, arc), reached)
        elif len(states) < len(emissions):
            reached += float(emissions[len(states), graph.columns[target]])
            yield from every_path(
                graph, emissions, target, (*states, target), (*arcs, arc), reached
            )


def state_posteriors(graph, sums, frames):
    dense = np.zeros((frames + 1, len(graph.columns)))
    dense[sums.steps, sums.nodes] = sums.occupancy
    return dense[1:] * (graph.columns != JUNCTION)


@pytest.mark.parametrize("seed", range(20))
def test_agrees_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    graph, emissions = random_graph(rng), rng.normal(size=(6, 4)).astype(np.float32)
    paths = list(every_path(graph, emissions))
    total = np.logaddexp.reduce([score for score, _, _ in paths])
    occupancy, uses = np.zeros((6, len(graph.columns))), np.zeros(len(graph.targets))
    for score, states, arcs in paths:
        occupancy[np.arange(6), states] += np.exp(score - total)
        np.add.at(uses, list(arcs), np.exp(score - total))

    best, sums = viterbi(graph, emissions), forward_backward(graph, emissions)

    assert best.score == pytest.approx(max(paths)[0])
    assert tuple(best.nodes) in {states for score, states, _ in paths if score > best.score - 1e-6}
    assert sums.score == pytest.approx(total)
    np.testing.assert_allclose(state_posteriors(graph, sums, 6), occupancy, atol=1e-6)
    np.testing.assert_allclose(sums.arc_uses, uses, atol=1e-6)


def test_agrees_with_hmmlearn():
    rng = np.random.default_rng(0)
    peer = GaussianHMM(5, init_params="")
    peer.startprob_, peer.transmat_ = rng.dirichlet(np.ones(5)), rng.dirichlet(np.ones(5), 5)
    peer.means_, peer.covars_ = rng.normal(size=(5, 2)), np.ones((5, 2))
    x = rng.normal(size=(6000, 2))  # long enough for Viterbi to drop dead ends
    emissions = -((x[:, None] - peer.means_) ** 2).sum(axis=2) / 2 - np.log(2 * np.pi)
    builder = GraphBuilder()
    states, final = [builder.state(column) for column in range(5)], builder.junction()
    for i, state in enumerate(states):
        builder.arc(START, state, np.log(peer.startprob_[i]))
        builder.arc(state, final)
        for j, following in enumerate(states):
            builder.arc(state, following, np.log(peer.transmat_[i, j]))
    graph = builder.build(final)

    best, sums = viterbi(graph, emissions), forward_backward(graph, emissions)

    (best_score, path), (total, posteriors) = peer.decode(x), peer.score_samples(x)
    assert (best.score, sums.score) == pytest.approx((best_score, total))
    np.testing.assert_array_equal(graph.columns[best.nodes], path)
    np.testing.assert_allclose(
        state_posteriors(graph, sums, len(x))[:, states], posteriors, atol=1e-5
    )


def row(columns):
    builder = GraphBuilder()
    final = builder.junction()
    builder.chain(START, final, columns)
    return builder.build(final)


def test_a_narrow_beam_recovers_a_long_planted_path():
    rng = np.random.default_rng(1)
    columns = np.cumsum(rng.integers(1, 10, size=3000)) % 10
    planted = np.repeat(columns, rng.integers(1, 8, size=3000))
    emissions = np.where(np.arange(10) == planted[:, None], 0.0, -3.0)
    graph = row(list(columns))
    np.testing.assert_array_equal(graph.columns[viterbi(graph, emissions, beam=20).nodes], planted)


def test_the_beam_widens_until_the_end_is_reached():
    emissions = np.tile([0.0, -10.0], (4, 1))
    path = viterbi(row([0, 1]), emissions, beam=1)
    assert (path.complete, path.score) == (True, -10)


@pytest.mark.parametrize("frames", [0, 1, 2])
def test_too_few_frames_give_a_partial_path(frames):
    graph, emissions = row([0, 1, 2]), np.zeros((frames, 3))
    path = viterbi(graph, emissions, beam=5)
    assert (path.complete, len(path.nodes)) == (False, frames)
    assert not forward_backward(graph, emissions).complete


def test_impossible_frames_give_a_partial_path():
    assert not viterbi(row([0, 1]), np.full((5, 2), -np.inf)).complete


@pytest.mark.parametrize("emissions", [np.zeros((3, 1)), np.full((3, 2), np.nan)])
def test_unfit_log_likelihoods_are_refused(emissions):
    with pytest.raises(ValueError, match="log-likelihoods"):
        viterbi(row([0, 1]), emissions)


def test_a_loop_of_junctions_is_refused():
    builder = GraphBuilder()
    final = builder.junction()
    builder.arc(final, START)
    with pytest.raises(ValueError, match="lead forward"):
        builder.build(final)


def test_durations_weigh_loops_and_exits():
    graph = row([0, 1]).with_durations(np.array([0.9, 0.2]))
    assert viterbi(graph, np.zeros((3, 2))).score == pytest.approx(np.log(0.9 * 0.1 * 0.8))
