"""Beam Viterbi and forward-backward. Both always return a result, and say if it is complete."""

from dataclasses import dataclass

import numpy as np

from tonguetip.search import trellis
from tonguetip.search.graph import JUNCTION, Graph

_WIDENINGS = (1, 4, 16)


@dataclass(frozen=True)
class Path:
    """The best path: the state of each frame, and its log score.

    If no path reaches the graph's end, ``complete`` is False and this is the best one that ends
    elsewhere. It then covers only as many frames as the graph can take.
    """

    nodes: np.ndarray
    score: float
    complete: bool


@dataclass(frozen=True)
class Posteriors:
    """Sums over all paths, for each node that survived the beam at each step.

    Attributes:
        steps: (tokens,) frames taken so far; a state at step ``t`` emitted frame ``t - 1``.
        nodes: (tokens,) the node.
        forward: (tokens,) log sum over the ways there, its emission included.
        backward: (tokens,) log sum over the ways from there to the end.
        arc_uses: (arcs,) expected number of times that each arc is taken.
        score: log sum over all paths.
        complete: as in `Path`.
    """

    steps: np.ndarray
    nodes: np.ndarray
    forward: np.ndarray
    backward: np.ndarray
    arc_uses: np.ndarray
    score: float
    complete: bool

    @property
    def occupancy(self) -> np.ndarray:
        """(tokens,) probability that the path passes through each token."""
        return np.asarray(np.exp(self.forward + self.backward - self.score))


@dataclass(frozen=True)
class _Tokens:
    nodes: np.ndarray
    scores: np.ndarray
    back: np.ndarray
    begins: np.ndarray
    last: int
    complete: bool


def viterbi(graph: Graph, log_likelihoods: np.ndarray, *, beam: float = np.inf) -> Path:
    """The best path through ``graph`` for (frames, columns) log-likelihoods.

    Paths more than ``beam`` behind the best are dropped; it widens if the end is not reached.
    """
    tokens = _forward(graph, _checked(graph, log_likelihoods), beam, best_only=True)
    path = np.empty(len(tokens.begins) - 2, np.int32)
    trellis.trace_back(graph.columns, tokens.nodes, tokens.back, tokens.last, path)
    return Path(path, float(tokens.scores[tokens.last]), tokens.complete)


def forward_backward(
    graph: Graph, log_likelihoods: np.ndarray, *, beam: float = np.inf
) -> Posteriors:
    """Sum over the paths through ``graph``. The arguments are those of `viterbi`."""
    emissions = _checked(graph, log_likelihoods)
    tokens = _forward(graph, emissions, beam, best_only=False)
    onward, uses = trellis.backward(
        *_arrays(graph), emissions, tokens.nodes, tokens.scores, tokens.begins, tokens.last
    )
    steps = np.repeat(np.arange(len(tokens.begins) - 1), np.diff(tokens.begins))
    score = float(tokens.scores[tokens.last])
    return Posteriors(steps, tokens.nodes, tokens.scores, onward, uses, score, tokens.complete)


def _arrays(graph: Graph) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    return graph.columns, graph.offsets, graph.targets, graph.weights


def _checked(graph: Graph, log_likelihoods: np.ndarray) -> np.ndarray:
    """The kernels check no bounds, and assume that every score can be compared."""
    emissions = np.ascontiguousarray(log_likelihoods, np.float32)
    if emissions.ndim != 2 or graph.columns.max(initial=JUNCTION) >= emissions.shape[1]:
        raise ValueError("the graph uses a column that the log-likelihoods lack")
    if not emissions.max(initial=0) < np.inf:
        raise ValueError("log-likelihoods must not be NaN or +inf")
    return emissions


def _forward(graph: Graph, emissions: np.ndarray, beam: float, *, best_only: bool) -> _Tokens:
    for factor in _WIDENINGS if beam < np.inf else (1,):
        nodes, scores, back, begins = trellis.forward(
            *_arrays(graph), emissions, float(beam * factor), best_only
        )
        first = int(begins[-2])
        at_end = np.flatnonzero(nodes[first:] == graph.final)
        if len(at_end) and len(begins) == len(emissions) + 2:
            return _Tokens(nodes, scores, back, begins, first + int(at_end[0]), True)
    return _Tokens(nodes, scores, back, begins, first + int(scores[first:].argmax()), False)
