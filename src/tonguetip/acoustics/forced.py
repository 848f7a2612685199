"""Forced alignment: the best path through a text that is read exactly as written."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tonguetip.acoustics.prompt_graph import PromptGraph, Slot
from tonguetip.acoustics.states import States
from tonguetip.search import viterbi
from tonguetip.text import Prompt

_BEAM = 100.0


class Span(NamedTuple):
    """A phone over the frames ``start:end``."""

    phone: str
    start: int
    end: int


@dataclass(frozen=True)
class Forced:
    """The (frames,) state of each frame, and each phone's slot with its start and end frame."""

    columns: np.ndarray
    slots: tuple[tuple[Slot, int, int], ...]

    @property
    def spans(self) -> list[Span]:
        """The phones."""
        return [Span(slot.phone, start, end) for slot, start, end in self.slots]


def force(
    prompt: Prompt, log_likelihoods: np.ndarray, states: States, *, beam: float = _BEAM
) -> Forced | None:
    """The alignment, or None if no path reaches the end of the text."""
    text = PromptGraph(prompt, states)
    path = viterbi(text.graph, log_likelihoods, beam=beam)
    if not path.complete:
        return None
    visits = text.visits(path.nodes)
    slots = ((v.label, v.start, v.end) for v in visits if isinstance(v.label, Slot))
    return Forced(text.graph.columns[path.nodes], tuple(slots))
