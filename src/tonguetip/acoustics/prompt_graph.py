"""The graph of a prompt: its words in order, every pronunciation, and optional pauses."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from tonguetip.acoustics.states import PER_PHONE, SILENCE, States
from tonguetip.search import GraphBuilder
from tonguetip.search.graph import START
from tonguetip.text import Prompt, PromptWord, Pronunciation, Spoken
from tonguetip.text.prompt import Edge

_PAUSE = (SILENCE,) * PER_PHONE
_WRONG_FORM_COST = 8.0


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
    """The prompt read exactly as written. A subclass adds the ways in which a reading departs.

    Where a word's form depends on pauses, the junction between two words stands for a pause, and
    joined forms meet on a way round it. A form that does not suit its place is only costly.
    """

    pause_cost = 1.0

    def __init__(self, prompt: Prompt, states: States) -> None:
        self.states = states
        self.builder = GraphBuilder()
        self.labels: dict[int, object] = {}
        self._last_word = len(prompt.words) - 1
        self._forms_follow_pauses = _forms_follow_pauses(prompt)
        self._joined: int | None = None
        self._optional_from = _optional_phrases(prompt)
        self._sources: dict[int, int] = {}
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
        add = self._add_forms if self._forms_follow_pauses else self._add_readings
        self._sources[index], end = source, add(source, index, word)
        if index in self._optional_from:
            self.builder.arc(self._sources[self._optional_from[index]], end)
        return end

    def add_phone(self, source: int, target: int, slot: Slot) -> None:
        """Add one phone between two junctions."""
        self.labels[self.builder.chain(source, target, self.states.columns(slot.phone))] = slot

    def _add_readings(self, source: int, index: int, word: PromptWord) -> int:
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

    def _add_forms(self, source: int, index: int, word: PromptWord) -> int:
        """Add a word's forms, each tied to a pause or to its neighbour as it needs."""
        builder, entrances, (reading,) = self.builder, self._entrances(source), word.readings
        ways = reading[0].pronunciations
        ends = [self._add_way(entrances[way.start], index, reading, 0, way) for way in ways]
        joined, stopped, paused = (builder.junction() for _ in range(3))
        for way, end in zip(ways, ends, strict=True):
            if way.end != "pause":
                builder.arc(end, joined)
            builder.arc(end, stopped, -_WRONG_FORM_COST * (way.end == "joined"))
        self.labels[builder.chain(stopped, paused, _PAUSE, -self.pause_cost)] = None
        builder.arc(stopped, paused, -_WRONG_FORM_COST * (index < self._last_word))
        self._joined = joined
        return paused

    def _entrances(self, paused: int) -> dict[Edge, int]:
        """The junction at which each kind of form starts."""
        joined, either = self.builder.junction(), self.builder.junction()
        self.builder.arc(paused, joined, -_WRONG_FORM_COST)
        self.builder.arc(paused, either)
        if self._joined is not None:
            self.builder.arc(self._joined, joined)
            self.builder.arc(self._joined, either)
        return {"pause": paused, "joined": joined, "any": either}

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


def _forms_follow_pauses(prompt: Prompt) -> bool:
    ways = (way for word in prompt.words for way in word.readings[0][0].pronunciations)
    return any(way.start != "any" or way.end != "any" for way in ways)


def _optional_phrases(prompt: Prompt) -> dict[int, int]:
    """For the last word of each optional phrase, its first."""
    runs = groupby(range(len(prompt.words)), lambda index: prompt.words[index].optional)
    return {max(run): min(run) for run in (list(run) for name, run in runs if name)}
