import numpy as np
import pytest

import tonguetip
from tonguetip.articulation.learning import balanced
from tonguetip.articulation.sets import chosen, feature_sets
from tonguetip.articulation.weighting import Weighting, accuracy_estimates, phone_hit_ratios

EVEN = np.full((len(feature_sets("ar")), 44), 0.9)


def test_hit_ratios_pool_a_phones_frames_and_pass_over_silence():
    stretches = [
        (np.array([[2, 1, 1, 1, 2]]), np.array([0, 1, 1, 1, 2])),
        (np.array([[0, 1]]), np.array([1, 2])),
    ]
    ratios = phone_hit_ratios(stretches, np.array([[0, 1, 2, 2]]))
    assert ratios[0] == pytest.approx([3 / 4, 1 / 2, 4 / 6])  # the last phone never occurs


def test_weak_models_are_dropped_and_the_best_is_the_fallback():
    ratios = np.array([[0.95, 0.6], [0.85, 0.8], [0.84, 0.7]])
    expected = [[0.95 / 1.8, 0], [0.85 / 1.8, 0.8], [0, 0]]
    assert accuracy_estimates(ratios) == pytest.approx(np.array(expected))


def test_confidence_weighs_the_chosen_sets_that_apply():
    weighting = Weighting("ar", EVEN, chosen("ar", "itbaq,istila,safir"))
    hits = np.zeros(len(EVEN))
    hits[:2] = 1, 0.5
    assert weighting.confidence("s", hits) == pytest.approx(0.5)
    assert weighting.confidence("t", hits) == pytest.approx(0.75)
    with pytest.raises(tonguetip.Error, match="applies to the phone 't'"):
        Weighting("ar", EVEN, chosen("ar", "safir")).weights("t")


def test_a_common_phone_is_thinned_evenly():
    assert balanced(np.array([1, 1, 1, 2, 1, 1]), most=3).tolist() == [0, 2, 3, 5]
