import pytest

from tonguetip import CorpusError
from tonguetip.formats.ctm import read_ctm
from tonguetip.segments import Segment


def test_rows_are_grouped_and_put_in_time_order(tmp_path):
    path = tmp_path / "a.ctm"
    rows = "\ufeff;; note\r\na 1 0.1 0.2 IH 0.9\r\n\r\na\t1\t0\t.1\tθ\r\nb A 0 1 x\r\nb B 0 1 y"
    path.write_bytes(rows.encode())
    assert read_ctm(path) == {
        "a": (Segment("θ", 0, 0.1), Segment("IH", 0.1, 0.3)),
        "b:A": (Segment("x", 0, 1),),
        "b:B": (Segment("y", 0, 1),),
    }


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a 0 1 s", "needs"),
        ("a 1 0,5 1 s", "'0,5'"),
        ("a 1 0 -1 s", "'-1'"),
        ("a 1 nan 1 s", "nan"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, cause):
    (tmp_path / "a.ctm").write_text(f"a 1 0 1 s\n{row}")
    with pytest.raises(CorpusError, match=f"line 2: .*{cause}"):
        read_ctm(tmp_path / "a.ctm")
