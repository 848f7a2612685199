"""Accept, reject or ask for a repeat, by the path through the graph of probable errors."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from tonguetip.acoustics.forced import Span
from tonguetip.acoustics.states import States
from tonguetip.articulation.recognisers import Hearing
from tonguetip.articulation.weighting import Weighting
from tonguetip.assessment.reading import Sound, follow
from tonguetip.phonetics import inventory
from tonguetip.results import Verdict
from tonguetip.search import Graph, GraphBuilder, viterbi
from tonguetip.search.graph import START
from tonguetip.text import Prompt


@dataclass(frozen=True)
class Recognised:
    """An expected phone in a word of the prompt, and whether the path holds a correct form of it.

    ``heard`` is the phone that stands in its place, if any, with its (sets,) ``hit_ratios``.
    """

    word: int
    expected: str
    matches: bool
    heard: str | None = None
    hit_ratios: np.ndarray | None = None

    def confidence(self, weighting: Weighting) -> float:
        """The confidence in the phone that was heard. A dropped one has no frames, and gets 0."""
        if self.heard is None or self.hit_ratios is None:
            return 0.0
        return weighting.confidence(self.heard, self.hit_ratios)


def verdict(matches: bool, confidence: float, threshold: float) -> Verdict:
    """A match is accepted whatever its confidence. An error is rejected only if that is high."""
    if matches:
        return "accept"
    return "reject" if confidence > threshold else "repeat"


def recognise(prompt: Prompt, hearing: Hearing) -> Iterator[Recognised]:
    """Each phone of the first try at each word. Optional words that were not said are left out."""
    states = States(inventory(prompt.lang).phones)
    for attempt in follow(prompt, hearing.log_likelihoods, states):
        if attempt.index is not None and attempt.status != "repeated":
            yield from (_recognised(attempt.index, s, hearing, states) for s in attempt.sounds)


def _recognised(word: int, sound: Sound, hearing: Hearing, states: States) -> Recognised:
    if sound.found or sound.dropped or not sound.end:
        return Recognised(word, sound.phone, sound.found)
    graph = _any_phone(states)
    path = viterbi(graph, hearing.log_likelihoods[sound.start : sound.end])
    heard = states.phone(states.owners[graph.columns[path.nodes[0]]])
    matches = heard == sound.phone or heard in sound.allowed
    ratios = hearing.hit_ratios(Span(heard, sound.start, sound.end))
    return Recognised(word, sound.phone, matches, heard, ratios)


@cache
def _any_phone(states: States) -> Graph:
    builder = GraphBuilder()
    end = builder.junction()
    for phone in states.phones:
        builder.chain(START, end, states.columns(phone))
    return builder.build(end)
