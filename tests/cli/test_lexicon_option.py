"""Lexicons with stray lines and cells, as ``--lexicon`` reads them."""

import pytest

from tonguetip.errors import TextError
from tonguetip.tasks.loading import load_lexicon


def load(tmp_path, content):
    (tmp_path / "my.dict").write_text(content, encoding="utf-8")
    return load_lexicon(tmp_path / "my.dict").to_dict()


@pytest.mark.parametrize("title", ["Class 4 words\n", "Словник вимови\nMade in March\n\n"])
@pytest.mark.parametrize("gap", [" ", "\t", " 0.5 "])
def test_a_title_is_no_entry(tmp_path, title, gap):
    assert load(tmp_path, f"{title}a{gap}ə\nchew{gap}tʃʰ uː\n") == {"a": ["ə"], "chew": ["tʃʰ uː"]}


@pytest.mark.parametrize("content", ["<noise> noise\na ə\n", "ah laugh\na ə\nhm breath\n"])
def test_phones_with_long_names_are_no_title(tmp_path, content):
    assert len(load(tmp_path, content)) == content.count("\n")


@pytest.mark.parametrize("junk", ["N/A", "#DIV/0!", "50%", "-", "null", "x 0.5"])
def test_junk_for_a_probability_is_an_error(tmp_path, junk):
    with pytest.raises(TextError, match=r"'it' has .* where a probability should be"):
        load(tmp_path, f"at 1.0 æ t\nit {junk} ɪ t\nto 0.5 t u\n")
