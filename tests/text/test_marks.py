import pytest

from tonguetip.phonetics.rules import rulebook
from tonguetip.text import read_prompt, read_verses
from tonguetip.text.arabic.spans import letter_spans


@pytest.mark.parametrize(
    ("reference", "word", "rules"),
    [
        ("104:3", 2, {"madd_tabii", "madd_sila_kubra"}),
        ("106:4", 4, {"idgham_ghunna", "madd_badal"}),
        ("106:4", -1, {"tafkhim", "madd_lin"}),
        ("78:14", -1, {"shadda", "madd_tabii", "madd_iwad"}),
        ("42:2", 0, {"madd_lin", "ikhfa", "madd_lazim", "tafkhim"}),
        ("55:39", -1, {"madd_lazim", "ghunna"}),
        ("105:4", 0, {"madd_tabii", "tafkhim", "ikhfa_shafawi"}),
    ],
)
def test_a_word_carries_its_rules(reference, word, rules):
    way = read_verses(reference).settled().words[word].readings[0][0].pronunciations[0]
    assert {name for mark in way.marks for name in mark.joined} == rules
    assert rules <= set(rulebook("ar").rules)


def test_the_mim_that_joins_the_next_verse_may_be_long_or_short():
    way = read_verses("3:1-2").settled().words[0].readings[0][0].pronunciations[0]
    assert way.marks[way.phones.index("iː")].joined == ("madd_arid",)


@pytest.mark.parametrize(
    ("word", "phones", "letters"),
    [
        ("قال", "q aˤː l a", "ق ا ل ل"),
        ("ٱلنَّاسِ", "ʔ a nː aː s", "ٱ ٱ نَّ ا سِ"),
        ("مُبِينٌ", "m u b iː n u n", "مُ مُ بِ ي نٌ نٌ نٌ"),
        ("هَـٰذَا", "h aː ð aː", "هَـٰ هَـٰ ذَ ا"),
        ("لَهُۥ", "l a h uː", "لَ لَ هُ ۥ"),
        ("ﻗَﻠْﺐ", "q aˤ l b", "ﻗَ ﻗَ ﻠْ ﺐ"),
        ("7", "s a", "7 7"),
    ],
)
def test_each_phone_has_its_letter(word, phones, letters):
    spans = letter_spans(word, tuple(phones.split()))
    assert [word[start:stop] for start, stop in spans] == letters.split()


def test_english_has_no_marks_and_no_rules():
    assert not read_prompt("see").words[0].readings[0][0].pronunciations[0].marks
    assert rulebook("en") is None
