"""Forms that depend on pauses, and optional phrases, with what was said planted in the scores."""

import numpy as np
import pytest

from tonguetip.acoustics.prompt_graph import PromptGraph
from tonguetip.acoustics.states import SILENCE, States
from tonguetip.assessment.reading import follow
from tonguetip.phonetics import inventory
from tonguetip.search import viterbi
from tonguetip.text import read_verses

STATES = States(inventory("ar").phones)
BASMALA = "b i s m i l l aː h i rˤ rˤ aˤ ħ m aː n i rˤ rˤ aˤ ħ iː m _"
NAME, ETERNAL = "ʔ a lˤ lˤ aˤː h", "sˤ sˤ aˤ m a d ə"


def said(phones):
    columns = [
        c for p in phones.split() for c in ([SILENCE] * 3 if p == "_" else STATES.columns(p))
    ]
    return np.where(np.repeat(columns, 2)[:, None] == np.arange(STATES.count), 0, -9).astype("f")


def cost(phones):
    return -viterbi(PromptGraph(read_verses("112:2"), STATES).graph, said(phones), beam=99).score


@pytest.mark.parametrize(
    "phones",
    [f"{NAME} u {ETERNAL}", f"{NAME} _ ʔ a {ETERNAL}", f"{BASMALA} {NAME} u {ETERNAL}"],
)
def test_a_correct_reading_costs_only_its_pauses(phones):
    assert cost(phones) == phones.count("_") * PromptGraph.pause_cost


@pytest.mark.parametrize(
    "phones",
    [
        f"{NAME} {ETERNAL}",
        f"{NAME} ʔ a {ETERNAL}",
        f"{NAME} u _ ʔ a {ETERNAL}",
        f"{NAME} _ {ETERNAL}",
        f"b i s m i _ {NAME} u {ETERNAL}",
    ],
)
def test_a_form_out_of_place_or_part_of_a_formula_costs_more(phones):
    assert cost(phones) >= 8


def test_a_reader_may_stop_and_go_back():
    attempts = follow(read_verses("112:2"), said(f"{NAME} _ {NAME} u {ETERNAL}"), STATES)
    heard = [(a.status, " ".join(s.phone for s in a.sounds)) for a in attempts[-3:]]
    assert heard == [("spoken", NAME), ("repeated", f"{NAME} u"), ("spoken", ETERNAL)]
