import numpy as np

from tonguetip.assessment.reading import Attempt
from tonguetip.assessment.stress import Prominence, prominence
from tonguetip.assessment.verdicts import judge_stress

SECOND_STANDS_OUT = np.array([9.0, -2.0, 9.0, 3.0])


def word(*patterns):
    return Attempt(0, "spoken", [], patterns)


def test_an_unstressed_syllable_that_stands_out_is_the_rival():
    assert prominence(word((None, 1, None, 0)), SECOND_STANDS_OUT) == Prominence(1, 2, 5.0)


def test_any_correct_pattern_will_do():
    either = word((None, 1, None, 0), (None, 0, None, 1))
    assert prominence(either, SECOND_STANDS_OUT) == Prominence(2, 1, -5.0)


def test_a_secondary_stress_is_no_rival():
    assert prominence(word((None, 1, None, 2)), SECOND_STANDS_OUT) is None


def test_stress_is_rejected_only_when_another_syllable_stood_out():
    assert judge_stress(Prominence(1, 2, -0.1), 0.99).verdict == "accept"
    rejected = judge_stress(Prominence(1, 2, 4.0), 0.99)
    assert (rejected.verdict, rejected.heard) == ("reject", 2)
