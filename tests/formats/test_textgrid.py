import parselmouth
import pytest
from parselmouth.praat import call

from tonguetip.errors import CorpusError
from tonguetip.formats import read_textgrid
from tonguetip.segments import Segment

SHORT = """File type = "ooTextFile"
Object class = "TextGrid"

-0 2 <exists> 1 ! 1 tier
"IntervalTier" "words" -0 2 2
-0 5e-05 "a"
5e-05 2 "b"
"""


@pytest.mark.parametrize("command", ["Save as text file", "Save as short text file"])
@pytest.mark.parametrize("label", ["plain", "θɪŋk", 'say "item [2]:" ! xmin = 3\n"IntervalTier"'])
def test_files_that_praat_saves(tmp_path, command, label):
    grid = call("Create TextGrid", -1, 2, "words tones empty", "tones")
    call(grid, "Insert boundary", 1, 5e-05)
    call(grid, "Set interval text", 1, 1, "before")
    call(grid, "Set interval text", 1, 2, label)
    call(grid, "Insert point", 2, 1, "H*")
    call(grid, command, str(tmp_path / "a.TextGrid"))
    assert read_textgrid(tmp_path / "a.TextGrid") == {
        "words": (Segment("before", -1, 5e-05), Segment(label, 5e-05, 2)),
        "empty": (),
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_negative_zero_comments_and_windows_line_ends(tree, encoding):
    path = tree({"a": SHORT.replace("\n", "\r\n").encode(encoding)}) / "a"
    (first, second) = read_textgrid(path)["words"]
    assert (first, second) == (Segment("a", 0, 5e-05), Segment("b", 5e-05, 2))
    assert str(first.start) == "0.0"


def test_tiers_of_the_same_name_are_merged(tree):
    content = SHORT.replace("> 1", "> 2") + '"IntervalTier" "words" 0 2 1 1 2 "c"'
    assert [s.label for s in read_textgrid(tree({"a": content}) / "a")["words"]] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "not a TextGrid"),
        (SHORT.replace("TextGrid", "Pitch"), "not a TextGrid"),
        (SHORT[:-5], "truncated"),
        (SHORT[:-2], "line 7: expected a text"),
        (SHORT.replace("5e-05 2", "0,5 2"), "line 7: expected a number"),
        (SHORT.replace("5e-05 2", "3 2"), "line 7: expected an end after"),
        (SHORT.replace("2 2", "2 1"), "line 7: expected the end of the file"),
        (SHORT.replace("2 2", "2 1e15"), "truncated"),
    ],
)
def test_a_damaged_file_names_the_cause(tree, content, message):
    with pytest.raises(CorpusError, match=message):
        read_textgrid(tree({"a": content}) / "a")


def test_a_binary_file_says_how_to_save_it(tmp_path):
    parselmouth.TextGrid(0, 1.3, ["words"]).save_as_binary_file(str(tmp_path / "a"))
    with pytest.raises(CorpusError, match=r"(?i)save"):
        read_textgrid(tmp_path / "a")
