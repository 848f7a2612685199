"""For each expected phone, how likely each other phone is in its place, without an alignment.

With CTC posteriors p, forward sums α up to the phone and backward sums β after it,

    L(q) = Σ_{s < t} α(s) Π_{s < k ≤ t} p_k(q) β(t),    L(dropped) = Σ_s α'(s) β(s),

so one forward-backward pass serves all phones. In that pass every phone may, at a price, be another
or be dropped, and every blank may be a sound: one error then leaves its neighbours' evidence alone.
"""

import math
from collections.abc import Sequence

import numpy as np
from numba import njit

from tonguetip.acoustics.states import BLANK
from tonguetip.search import GraphBuilder, forward_backward
from tonguetip.search.graph import START

DROPPED = BLANK
_SUBSTITUTION = 0.002
_INSERTION = 0.001
_DELETION = 0.01  # above a substitution, or a dropped phone passes for its neighbour
_BEAM = 35.0
_FLOOR = -30.0


def alternatives(log_posteriors: np.ndarray, expected: Sequence[int]) -> np.ndarray:
    """(phones, classes) log posterior of each class in each phone's place, under a flat prior.

    ``log_posteriors`` is (steps, classes); the blank's column stands for ``DROPPED``.
    """
    posteriors = np.exp(np.maximum(log_posteriors, _FLOOR))
    any_phone = posteriors[:, BLANK + 1 :].sum(axis=1, keepdims=True)
    lenient = posteriors + _SUBSTITUTION * any_phone
    lenient[:, BLANK] = posteriors[:, BLANK] + _INSERTION * any_phone[:, 0]
    builder = GraphBuilder()
    arrivals, entries = [START], []
    for number in expected:
        entries.append(_after_blanks(builder, arrivals[-1]))
        arrivals.append(builder.junction())
        builder.chain(entries[-1], arrivals[-1], (number,))
        builder.arc(arrivals[-2], arrivals[-1], math.log(_DELETION))
    graph = builder.build(_after_blanks(builder, arrivals[-1]))
    sums = forward_backward(graph, np.log(lenient), beam=_BEAM)
    forward, backward = np.full((2, len(graph.columns), len(posteriors) + 1), -np.inf)
    forward[sums.nodes, sums.steps] = sums.forward
    backward[sums.nodes, sums.steps] = sums.backward
    result = np.empty((len(expected), posteriors.shape[1]), np.float32)
    _replace(posteriors, forward[arrivals[:-1]], forward[entries], backward[arrivals[1:]], result)
    return result


def _after_blanks(builder: GraphBuilder, source: int) -> int:
    target = builder.junction()
    builder.arc(source, target)
    builder.chain(source, target, (BLANK,))
    return target


@njit(cache=True, nogil=True)
def _replace(
    posteriors: np.ndarray,
    arriving: np.ndarray,
    entering: np.ndarray,
    leaving: np.ndarray,
    result: np.ndarray,
) -> None:
    """The sums above, from (phones, steps + 1) logarithms of α', α and β."""
    steps, classes = posteriors.shape
    inside, totals = np.empty(classes), np.empty(classes)
    for phone in range(len(result)):
        forward_peak, backward_peak = entering[phone].max(), leaving[phone].max()
        inside[:], totals[:], dropped = 0.0, 1e-300, 1e-300
        first, last = 0, steps
        while first < steps and entering[phone, first] == -np.inf:
            first += 1
        while last > 0 and leaving[phone, last] == -np.inf:
            last -= 1
        for step in range(first, last + 1 if min(forward_peak, backward_peak) > -np.inf else 0):
            onward = math.exp(leaving[phone, step] - backward_peak)
            dropped += math.exp(arriving[phone, step] - forward_peak) * onward
            entered = math.exp(entering[phone, step] - forward_peak)
            for q in range(classes):
                totals[q] += inside[q] * onward
                inside[q] = (inside[q] + entered) * posteriors[min(step, steps - 1), q]
        totals[DROPPED] = dropped
        total = totals.sum()
        for q in range(classes):
            result[phone, q] = max(math.log(totals[q] / total), _FLOOR)
