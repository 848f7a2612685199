"""The forward and backward recursions, as numba kernels.

A token is a node that survived the beam at some step. Step 0 lies before the first frame, and step
``t`` after ``t`` frames. Tokens are stored step by step: states first, then junctions in order.
"""

import math

import numpy as np
from numba import njit

IMPOSSIBLE = -np.inf
_NEGLIGIBLE = -20.0


@njit(cache=True, inline="always")
def _log_add(a: float, b: float) -> float:
    high, gap = max(a, b), -abs(a - b)
    return high + math.log1p(math.exp(gap)) if gap > _NEGLIGIBLE else high


@njit(cache=True)
def _drop_dead_ends(
    nodes: np.ndarray, scores: np.ndarray, back: np.ndarray, living: int, count: int
) -> int:
    """Keep the tokens ``living:count`` and their ancestors, packed; return how many there are."""
    moved = np.full(count, -1, np.int32)
    for token in range(count - 1, -1, -1):
        if (token >= living or moved[token] == 0) and back[token] >= 0:
            moved[back[token]] = 0
    kept = 0
    for token in range(count):
        if token >= living or moved[token] == 0:
            moved[token] = kept
            nodes[kept], scores[kept] = nodes[token], scores[token]
            back[kept] = moved[back[token]] if back[token] >= 0 else -1
            kept += 1
    return kept


@njit(cache=True, nogil=True)
def forward(  # noqa: C901  (calls in the inner loops would cost reference counts on each array)
    columns: np.ndarray,
    offsets: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    emissions: np.ndarray,
    beam: float,
    best_only: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Pass tokens through the frames, keeping each node's best path or the sum of all its paths.

    Returns each token's node, log score and best predecessor, and the index at which each step's
    tokens begin. With ``best_only``, tokens on no living path are dropped as memory fills, so only
    the last step's index holds. If no state can take a frame, the steps end there.
    """
    size, frames = len(columns), len(emissions)
    room = 4 * size + 16_384
    nodes, scores, back = np.empty(room, np.int32), np.empty(room), np.empty(room, np.int32)
    begins = np.zeros(frames + 2, np.int64)
    arriving, came_from = np.full(size, IMPOSSIBLE), np.full(size, -1, np.int32)
    waiting = np.empty(size, np.int32)
    next_junction = np.full(size, size, np.int32)
    for node in range(size - 2, -1, -1):
        next_junction[node] = node + 1 if columns[node + 1] < 0 else next_junction[node + 1]
    arriving[0] = 0.0
    count, low, high, floor = 0, 0, 0, IMPOSSIBLE
    for step in range(frames + 1):
        if step == frames:
            floor = IMPOSSIBLE  # skipping to the end must stay possible
        token, entered = begins[step], 0
        while True:
            if token == count:
                while low <= high and arriving[low] == IMPOSSIBLE:
                    low = next_junction[low]
                if low > high:
                    break
                nodes[count], scores[count], back[count] = low, arriving[low], came_from[low]
                arriving[low] = IMPOSSIBLE
                count += 1
            for arc in range(offsets[nodes[token]], offsets[nodes[token] + 1]):
                target, score = targets[arc], scores[token] + weights[arc]
                if score <= floor:
                    continue
                held = arriving[target]
                if columns[target] < 0:
                    low, high = min(low, target), max(high, target)
                elif held == IMPOSSIBLE:
                    waiting[entered] = target
                    entered += 1
                if score > held:
                    came_from[target] = token
                arriving[target] = max(score, held) if best_only else _log_add(score, held)
            token += 1
        begins[step + 1] = count
        if step == frames or entered == 0:
            break
        floor = IMPOSSIBLE
        for node in waiting[:entered]:
            arriving[node] += emissions[step, columns[node]]
            floor = max(floor, arriving[node] - beam)
        for node in waiting[:entered]:
            if arriving[node] >= floor:
                nodes[count], scores[count], back[count] = node, arriving[node], came_from[node]
                count += 1
            arriving[node] = IMPOSSIBLE
        low, high = size, -1
        if count + 2 * size > len(nodes):
            if best_only:
                living = count - begins[step + 1]
                count = _drop_dead_ends(nodes, scores, back, begins[step + 1], count)
                begins[step + 1] = count - living
            if 2 * count + 2 * size > len(nodes):
                nodes, back = np.concatenate((nodes, nodes)), np.concatenate((back, back))
                scores = np.concatenate((scores, scores))
    return nodes[:count], scores[:count], back[:count], begins[: step + 2]


@njit(cache=True, nogil=True)
def trace_back(
    columns: np.ndarray, nodes: np.ndarray, back: np.ndarray, token: int, path: np.ndarray
) -> None:
    """Fill ``path`` with the states that lead to a token."""
    frame = len(path)
    while frame:
        if columns[nodes[token]] >= 0:
            frame -= 1
            path[frame] = nodes[token]
        token = back[token]


@njit(cache=True, nogil=True)
def backward(
    columns: np.ndarray,
    offsets: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    emissions: np.ndarray,
    nodes: np.ndarray,
    scores: np.ndarray,
    begins: np.ndarray,
    last: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Each token's log sum over the ways on to the token ``last``, and each arc's expected uses."""
    onward = np.full(len(nodes), IMPOSSIBLE)
    onward[last] = 0.0
    uses = np.zeros(len(targets))
    ahead = np.full(len(columns), IMPOSSIBLE)  # a junction's is this step's, a state's the next's
    for step in range(len(begins) - 2, -1, -1):
        for token in range(begins[step + 1] - 1, begins[step] - 1, -1):
            node = nodes[token]
            for arc in range(offsets[node], offsets[node + 1]):
                score = weights[arc] + ahead[targets[arc]]
                if score > IMPOSSIBLE:
                    onward[token] = _log_add(onward[token], score)
                    share = scores[token] + score - scores[last]
                    if share > _NEGLIGIBLE:
                        uses[arc] += math.exp(share)
            if columns[node] < 0:
                ahead[node] = onward[token]
        for token in range(begins[step], begins[min(step + 2, len(begins) - 1)]):
            ahead[nodes[token]] = IMPOSSIBLE
        for token in range(begins[step], begins[step + 1]):
            node = nodes[token]
            if columns[node] >= 0:
                ahead[node] = onward[token] + emissions[step - 1, columns[node]]
    return onward, uses
