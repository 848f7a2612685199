"""Which phones a stretch of speech holds, with no text to go by."""

from functools import cache

import numpy as np

from tonguetip.acoustics.states import PER_PHONE, SILENCE, States
from tonguetip.search import Graph, GraphBuilder, viterbi
from tonguetip.search.graph import START

_PHONE_COST = 3.0
_BEAM = 15.0


def free_phones(log_likelihoods: np.ndarray, states: States) -> list[tuple[str, int, int]]:
    """The likeliest phones, each with its first frame and the frame after its last."""
    graph = _loop(states)
    columns = graph.columns[viterbi(graph, log_likelihoods, beam=_BEAM).nodes]
    changes = np.flatnonzero(np.diff(columns, prepend=-1))
    starts = changes[(columns[changes] == SILENCE) | (columns[changes] % PER_PHONE == 1)].tolist()
    return [
        (states.phone(states.owners[columns[start]]), start, end)
        for start, end in zip(starts, [*starts[1:], len(columns)], strict=False)
        if columns[start] != SILENCE
    ]


@cache
def _loop(states: States) -> Graph:
    builder = GraphBuilder()
    builder.chain(START, START, [SILENCE], -_PHONE_COST)
    for phone in states.phones:
        builder.chain(START, START, states.columns(phone), -_PHONE_COST)
    return builder.build(START)
