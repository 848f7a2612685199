"""Fitting a scorer to lessons."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tonguetip.assessment.evidence import INPUTS
from tonguetip.training.lessons import Lesson
from tonguetip.training.scorer_network import ScorerNetwork

_BATCH = 48
_LEARNING_RATE = 3e-3
_WEIGHT_DECAY = 0.1
# Weights of the targets: phone score, wrong, word score, wrong stress; sentence scores, mismatch.
_PHONE_LOSSES = (1.0, 0.1, 0.3, 0.03)
_PASSAGE_LOSSES = (0.6, 0.3, 0.3, 0.3, 0.02)
_PHONE_CHANCES = (False, True, False, True)
_PASSAGE_CHANCES = (False, False, False, False, True)


@dataclass(frozen=True)
class Batch:
    """Padded inputs, with targets and their weights for phones and for passages."""

    inputs: list[Tensor]
    phones: Tensor
    passages: Tensor
    weights: Tensor


def stack(lessons: Sequence[Lesson], weigh: Callable[[Lesson], float] = lambda _: 1.0) -> Batch:
    """Lessons as one batch."""
    return Batch(
        [_padded([getattr(x.evidence, name) for x in lessons], 0) for name in INPUTS],
        _padded([x.phones for x in lessons], np.nan),
        _padded([x.passage for x in lessons], np.nan),
        torch.tensor([weigh(x) for x in lessons]),
    )


def fit_scorer(
    lessons: Sequence[Lesson],
    weigh: Callable[[Lesson], float],
    *,
    epochs: int,
    seed: int,
    uses_vectors: bool = True,
) -> ScorerNetwork:
    """Train one scorer: squared error on scores, cross-entropy on probabilities."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    network = ScorerNetwork(lessons[0].evidence, uses_vectors=uses_vectors)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=_WEIGHT_DECAY, fused=True)
    plan = [group for _ in range(epochs) for group in _groups(lessons, rng)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, _LEARNING_RATE, total_steps=len(plan), pct_start=0.1
    )
    for group in plan:
        batch = stack([lessons[index] for index in group], weigh)
        phones, passages = network(*batch.inputs)
        loss = _loss(phones, batch.phones, _PHONE_LOSSES, _PHONE_CHANCES).sum(1) / 20
        loss = loss + _loss(passages, batch.passages, _PASSAGE_LOSSES, _PASSAGE_CHANCES)
        optimizer.zero_grad()
        (loss * batch.weights).mean().backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(network.parameters(), 0.3, foreach=True)
        optimizer.step()
        schedule.step()
    return network.eval()


def _groups(lessons: Sequence[Lesson], rng: np.random.Generator) -> list[np.ndarray]:
    """Batches of about one length, in random order."""
    lengths = np.array([len(lesson.phones) for lesson in lessons])
    order = np.argsort(lengths * rng.uniform(0.8, 1.2, len(lengths)))
    groups = np.array_split(order, -(-len(order) // _BATCH))
    return [groups[index] for index in rng.permutation(len(groups))]


def _loss(
    logits: Tensor, targets: Tensor, weights: Sequence[float], chances: Sequence[bool]
) -> Tensor:
    known, targets = ~targets.isnan(), targets.nan_to_num()
    entropy = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
    errors = torch.where(torch.tensor(chances), entropy, (logits.sigmoid() - targets) ** 2)
    return (errors * known * torch.tensor(weights)).sum(-1)


def _padded(arrays: Sequence[np.ndarray], fill: float) -> Tensor:
    longest = max(map(len, arrays))
    padded = np.full((len(arrays), longest, *arrays[0].shape[1:]), fill, arrays[0].dtype)
    for row, array in zip(padded, arrays, strict=True):
        row[: len(array)] = array
    return torch.from_numpy(padded)
