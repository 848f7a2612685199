"""CPU time of one GMM-HMM training pass, against one EM iteration of hmmlearn's GMMHMM.

    python benchmarks/hmm_pass.py CORPUS [--utterances 40] [--components 16]

Both sides get the same MFCC frames of an English corpus, in the same sequences, and start from the
same diagonal Gaussians, which are trained here beforehand. Each computes every state's density in
every frame, runs forward-backward, gathers statistics, and re-estimates weights, means, variances
and transitions, on one thread. Features, graphs, initialisation and compilation are not timed, and
each figure is the least of several runs.

hmmlearn takes one transition matrix for all sequences, so it gets a phone loop: three states a
phone from left to right, and any phone or silence after any other. Its E and M steps are called as
``fit`` calls them, because ``fit`` itself first runs k-means, even with ``init_params=""``. Both of
its implementations are timed, and the faster one counts.

tonguetip is timed twice: on each utterance's transcript graph, which is how it trains, and on a
graph with exactly the arcs of hmmlearn's matrix. On the latter, the two log-likelihoods are printed
to show that the sums are the same.

The two differ in this: hmmlearn works in float64 on a dense matrix, keeps every path and learns
every transition. tonguetip computes densities in float32, visits only the arcs that exist, drops
paths 200 nats behind the best and states with an occupancy under 0.001, and learns one chance of
staying for each state.
"""

import argparse
import time
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from hmmlearn.hmm import GMMHMM
from threadpoolctl import threadpool_limits

from tonguetip.acoustics.baum_welch import Example, Hmm, reestimate, train
from tonguetip.acoustics.prompt_graph import PromptGraph
from tonguetip.acoustics.states import PER_PHONE, SILENCE, States
from tonguetip.audio.features import mfcc
from tonguetip.formats import read_corpus
from tonguetip.phonetics import inventory
from tonguetip.search import Graph, GraphBuilder
from tonguetip.search.graph import START
from tonguetip.segments import SAMPLE_RATE
from tonguetip.text import read_prompt

TARGET, GOAL = 5, 20


def read_examples(corpus: Path, count: int, states: States) -> list[Example]:
    """Up to ``count`` utterances, spread evenly over the corpus."""
    usable = [utterance for utterance in read_corpus(corpus) if not utterance.problem]
    return [
        Example(
            mfcc(utterance.read(rate=SAMPLE_RATE).samples),
            PromptGraph(read_prompt(utterance.text, lang="en"), states).graph,
        )
        for utterance in usable[:: max(1, len(usable) // count)][:count]
    ]


def loop_moves(states: States) -> np.ndarray:
    """(states, states) where a phone loop goes on leaving each state."""
    index = np.arange(states.count)
    firsts, lasts = (index == SILENCE) | (index % PER_PHONE == 1), index % PER_PHONE == 0
    moves = np.where(lasts[:, None], firsts, np.eye(states.count, k=1))
    np.fill_diagonal(moves, 0)
    return moves / moves.sum(axis=1, keepdims=True)


def loop_graph(moves: np.ndarray, stay: np.ndarray) -> Graph:
    """The loop as hmmlearn walks it: from any state to any state, with no junction between."""
    builder = GraphBuilder()
    nodes = [builder.state(column) for column in range(len(moves))]
    final = builder.junction()
    for source, node in enumerate(nodes):
        builder.arc(START, node, -np.log(len(nodes)))
        builder.arc(node, node)
        builder.arc(node, final, -np.log(1 - stay[source]))  # ending is free in hmmlearn
        for target in np.flatnonzero(moves[source]):
            builder.arc(node, nodes[target], np.log(moves[source, target]))
    return builder.build(final)


def peer_pass(hmm: Hmm, moves: np.ndarray, examples: Sequence[Example], how: str) -> Callable:
    """A function that runs one iteration of hmmlearn from ``hmm``, and returns the likelihood."""
    frames = np.vstack([example.features for example in examples], dtype=float)
    lengths = [len(example.features) for example in examples]
    states, components = hmm.mixtures.weights.shape

    def run() -> float:
        peer = GMMHMM(states, components, covariance_type="diag", implementation=how)
        peer.startprob_ = np.full(states, 1 / states)
        peer.transmat_ = np.diag(hmm.stay) + (1 - hmm.stay)[:, None] * moves
        peer.weights_, peer.means_ = hmm.mixtures.weights, hmm.mixtures.means
        peer.covars_ = hmm.mixtures.variances
        peer._check()
        with np.errstate(divide="ignore", invalid="ignore"):
            statistics, log_likelihood = peer._do_estep(frames, lengths)
            peer._do_mstep(statistics)
        return log_likelihood / len(frames)

    return run


def own_pass(hmm: Hmm, examples: Sequence[Example]) -> Callable:
    """A function that runs one pass of tonguetip from ``hmm``, and returns the likelihood."""
    floor = np.full(hmm.mixtures.means.shape[2], 0.02)
    return lambda: reestimate(hmm, examples, variance_floor=floor).log_likelihood


def timed(name: str, run: Callable, repeats: int) -> float:
    """Print and return the least CPU time of some runs."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        log_likelihood = run()
        times.append(time.process_time() - start)
    print(f"{name:32}{min(times):8.3f} s   log-likelihood per frame {log_likelihood:.4f}")
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--utterances", type=int, default=40)
    parser.add_argument("--components", type=int, default=16)
    parser.add_argument("--repeats", type=int, default=2)
    options = parser.parse_args()
    threadpool_limits(1)

    states = States(inventory("en").phones)
    examples = read_examples(options.corpus, options.utterances, states)
    hmm = deque(train(examples, states.count, components=options.components), maxlen=1)[0].hmm
    moves = loop_moves(states)
    loop = loop_graph(moves, hmm.stay)
    looping = [Example(example.features, loop) for example in examples]
    frames = sum(len(example.features) for example in examples)
    print(f"{frames:,} frames; states, components, dims = {hmm.mixtures.means.shape}")

    peer = min(
        timed(f"hmmlearn, {how}", peer_pass(hmm, moves, examples, how), options.repeats)
        for how in ("scaling", "log")
    )
    own = {
        name: timed(f"tonguetip, {name}", own_pass(hmm, data), options.repeats)
        for name, data in (("phone loop", looping), ("transcripts", examples))
    }
    for name, seconds in own.items():
        print(f"{name}: {peer / seconds:.1f} times faster (target {TARGET}, goal {GOAL})")


if __name__ == "__main__":
    main()
