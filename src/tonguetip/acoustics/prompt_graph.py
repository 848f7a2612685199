"""The graph of a prompt: its words in order, every pronunciation, and optional pauses."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tonguetip.acoustics.states import PER_PHONE, SILENCE, States
from tonguetip.search import GraphBuilder
from tonguetip.search.graph import START
from tonguetip.text import Prompt, PromptWord, Pronunciation, Spoken

_PAUSE = (SILENCE,) * PER_PHONE


class Slot(NamedTuple):
    """The place of one phone: in a word of the prompt, in one part of one way to read that word."""

    word: int
    reading: tuple[Spoken, ...]
    part: int
    pronunciation: Pronunciation
    position: int

    @property
    def phone(self) -> str:
        """The expected phone."""
        return self.pronunciation.phones[self.position]


@dataclass(frozen=True, slots=True)
class Visit:
    """A path's stay in one chain, over the frames ``start:end``. A pause's label is None."""

    label: object
    start: int
    end: int


class PromptGraph:
    """The prompt read exactly as written. A subclass adds the ways in which a reading departs."""

    pause_cost = 1.0

    def __init__(self, prompt: Prompt, states: States) -> None:
        self.states = states
        self.builder = GraphBuilder()
        self.labels: dict[int, object] = {}
        self.graph = self.builder.build(self.add_words(prompt.words))

    def visits(self, nodes: np.ndarray) -> list[Visit]:
        """Cut a path through this graph where it enters a chain."""
        changes = np.flatnonzero(np.diff(nodes, prepend=-1))
        entries = [
            (self.labels[node], frame)
            for frame, node in zip(changes.tolist(), nodes[changes].tolist(), strict=True)
            if node in self.labels
        ]
        ends = [frame for _, frame in entries[1:]] + [len(nodes)]
        return [Visit(*entry, end) for entry, end in zip(entries, ends, strict=False)]

    def add_words(self, words: tuple[PromptWord, ...]) -> int:
        """Add all the words, and return the final junction."""
        at = START
        for index, word in enumerate(words):
            self.add_pause(at, self.pause_cost)
            at = self.add_word(at, index, word)
        self.add_pause(at, self.pause_cost)
        return at

    def add_pause(self, at: int, cost: float) -> None:
        """Allow silence at a junction."""
        self.labels[self.builder.chain(at, at, _PAUSE, -cost)] = None

    def add_word(self, source: int, index: int, word: PromptWord) -> int:
        """Add every reading of a word after a junction, and return the junction that follows."""
        ends = []
        for reading in word.readings:
            at = source
            for part, spoken in enumerate(reading):
                if part:
                    self.add_pause(at, self.pause_cost)
                ways = {way.phones: way for way in reversed(spoken.pronunciations)}.values()
                at = self._join([self._add_way(at, index, reading, part, way) for way in ways])
            ends.append(at)
        return self._join(ends)

    def add_phone(self, source: int, target: int, slot: Slot) -> None:
        """Add one phone between two junctions."""
        self.labels[self.builder.chain(source, target, self.states.columns(slot.phone))] = slot

    def _add_way(
        self, at: int, word: int, reading: tuple[Spoken, ...], part: int, way: Pronunciation
    ) -> int:
        for position in range(len(way.phones)):
            source, at = at, self.builder.junction()
            self.add_phone(source, at, Slot(word, reading, part, way, position))
        return at

    def _join(self, ends: list[int]) -> int:
        if len(ends) == 1:
            return ends[0]
        joined = self.builder.junction()
        for end in ends:
            self.builder.arc(end, joined)
        return joined
