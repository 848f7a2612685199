"""The heads, the rule and its rates, on posteriors that name the phones outright."""

from dataclasses import astuple

import numpy as np
import pytest

from tonguetip.acoustics.forced import Span
from tonguetip.articulation.recognisers import Hearing, decode_heads
from tonguetip.articulation.rule import recognise, verdict
from tonguetip.articulation.sets import feature_sets
from tonguetip.articulation.system import System
from tonguetip.evaluation.articulation import Experiment, possible_swaps, rates
from tonguetip.text import read_prompt

SETS = feature_sets("ar")
STATES = SETS[0].phones


class Planted:
    """Hears the same phones in any recording, for 12 frames each."""

    lang = "ar"

    def __init__(self, phones):
        columns = [0, 0, 0, *(c for phone in phones.split() for c in STATES.columns(phone))]
        self.posteriors = np.eye(STATES.count, dtype=np.float32)[np.repeat(columns, 4)] + 1e-6

    def hear(self, samples=None):
        return Hearing("ar", np.log(self.posteriors), decode_heads(self.posteriors, SETS))


def system(phones):
    return System(Planted(phones), np.ones((len(SETS), len(STATES.phones))))


def prompt(phones):
    return read_prompt(f"قلب{{{phones}}}")


def test_a_near_phone_misses_only_in_the_sets_that_tell_them_apart():
    hearing = Planted("sˤ a").hear()
    assert (hearing.hit_ratios(Span("sˤ", 12, 24)) == 1).all()
    missed = np.flatnonzero(hearing.hit_ratios(Span("s", 12, 24)) == 0)
    assert [SETS[index].name for index in missed] == ["itbaq", "istila"]


def test_the_graph_of_errors_names_the_phone_that_was_said():
    heard = system("k a l b")
    first, *rest = recognise(prompt("q a l b"), heard.recogniser.hear())
    assert (first.expected, first.heard, first.matches) == ("q", "k", False)
    assert first.confidence(heard.weighting()) == pytest.approx(1)
    assert [case.matches for case in rest] == [True] * 3


def test_only_an_error_consults_the_confidence():
    cases = [(True, 0.0), (False, 0.9), (False, 0.8)]
    assert [verdict(*case, 0.8) for case in cases] == ["accept", "reject", "repeat"]


def test_rates_are_shares_of_correct_and_of_wrong_speech():
    correct = [(True, 0)] * 7 + [(False, 0.9), (False, 0.1), (False, 0.2)]
    wrong = [(True, 0), (False, 0.9), (False, 0.9), (False, 0.9), (False, 0.1)]
    assert astuple(rates(correct, wrong, 0.5)) == (0.5, 70, 10, 20, 20, 60, 20, 3, 0.5)
    assert np.isnan(rates(correct, wrong, 0).rejection_confidence_wrong)


def test_a_swap_needs_a_phone_that_occurs_once_without_its_partner():
    assert list(possible_swaps(prompt("q a k a d a d a ħ"))) == [(0, "ħ", "h")]


def test_a_perfect_recogniser_finds_every_planted_error():
    perfect = system("q a d a ħ")
    experiment = Experiment({"neural": perfect})
    assert experiment.add(np.ones(1), prompt("q a d a ħ"))
    assert not experiment.add(np.ones(1), prompt("q a " * 20))
    trials = experiment.trials["neural"]
    low, high = trials.sweep(perfect.weighting(), [0.9, 1])
    assert (len(trials.wrong), low.tar, low.trr, high.wrr) == (3, 100, 100, 100)
    figures = {figure.name: figure.value for figure in trials.figures()}
    assert figures["frame accuracy: makhraj"] == 100
    assert figures["mean confidence on correct speech: all"] == pytest.approx(100)
    # k for q misses istila and jahr, dˤ for d three pairs, and h for ħ none.
    assert figures["mean confidence in a near, wrong label: pairs"] == pytest.approx(200 / 3)
