import pytest

from tonguetip.evaluation.recitations import edit_distance


@pytest.mark.parametrize(
    ("truth", "heard", "distance"),
    [("kitten", "sitting", 3), ("qul", "qul", 0), ("qul", "", 3), ("", "a", 1), ("ab", "ba", 2)],
)
def test_edit_distance(truth, heard, distance):
    assert edit_distance(truth, heard) == distance
