"""Fitting a scorer to lessons."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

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


class Weights(NamedTuple):
    """How much a lesson counts, and how much more its planted errors' score and verdict do."""

    lesson: float = 1.0
    planted_score: float = 1.0
    planted_wrong: float = 1.0


@dataclass(frozen=True)
class Batch:
    """Padded inputs and targets. ``emphasis`` weighs each phone's targets, ``weights`` a lesson."""

    inputs: list[Tensor]
    phones: Tensor
    passages: Tensor
    emphasis: Tensor
    weights: Tensor


def stack(
    lessons: Sequence[Lesson], weigh: Callable[[Lesson], Weights] = lambda _: Weights()
) -> Batch:
    """Lessons as one batch."""
    weights = [weigh(lesson) for lesson in lessons]
    planted = _padded([x.planted for x in lessons], False).unsqueeze(2)
    factors = torch.tensor([[(w.planted_score, w.planted_wrong, 1.0, 1.0)] for w in weights])
    return Batch(
        [_padded([getattr(x.evidence, name) for x in lessons], 0) for name in INPUTS],
        _padded([x.phones for x in lessons], np.nan),
        _padded([x.passage for x in lessons], np.nan),
        torch.where(planted, factors, 1.0),
        torch.tensor([w.lesson for w in weights]),
    )


def fit_scorer(
    lessons: Sequence[Lesson],
    weigh: Callable[[Lesson], Weights],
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
        by_phone = _losses(phones, batch.phones, _PHONE_LOSSES, _PHONE_CHANCES) * batch.emphasis
        by_passage = _losses(passages, batch.passages, _PASSAGE_LOSSES, _PASSAGE_CHANCES)
        loss = by_phone.sum((1, 2)) / 20 + by_passage.sum(1)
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


def _losses(
    logits: Tensor, targets: Tensor, weights: Sequence[float], chances: Sequence[bool]
) -> Tensor:
    known, targets = ~targets.isnan(), targets.nan_to_num()
    entropy = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
    errors = torch.where(torch.tensor(chances), entropy, (logits.sigmoid() - targets) ** 2)
    return errors * known * torch.tensor(weights)


def _padded(arrays: Sequence[np.ndarray], fill: float) -> Tensor:
    longest = max(map(len, arrays))
    padded = np.full((len(arrays), longest, *arrays[0].shape[1:]), fill, arrays[0].dtype)
    for row, array in zip(padded, arrays, strict=True):
        row[: len(array)] = array
    return torch.from_numpy(padded)
