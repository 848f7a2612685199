import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tonguetip.phonetics import inventory
from tonguetip.phonetics.variation import Variation

EN = inventory("en")


def forms(word):
    """The other correct forms of the phone that is marked with a star."""
    symbols = word.split()
    (index,) = (i for i, symbol in enumerate(symbols) if symbol.startswith("*"))
    phones, stress = zip(*(EN.parse(symbol.lstrip("*")) for symbol in symbols), strict=True)
    return {form or "-" for form in EN.allowed(phones, stress)[index]}


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("K *AH1 P", "ə"),
        ("B AH1 *T ER0", "d"),
        ("L AE1 *D ER0", "t"),
        ("F OW1 *T OW2", "d"),
        ("AH0 *T AE1 K", ""),
        ("*T UW1", ""),
        ("AE1 F *T ER0", ""),
        ("G EH1 *T", "d -"),
        ("B AE1 *D", "-"),
        ("W IH1 N *T ER0", "d -"),
        ("B AH1 *T AH0 N", "d -"),
        ("L EY1 *T L IY0", "-"),
        ("S T AA1 *P", "-"),
        ("TH IH1 NG *K", ""),
        ("L AE1 S *T", "-"),
        ("P R IH1 N *T S", "-"),
        ("K AE1 *T S", ""),
        ("EH1 M *P T IY0", "-"),
        ("M EH1 N *SH AH0 N", "tʃ"),
        ("S *P IH1 N", "b"),
        ("*T R IY1", "tʃ"),
        ("*D R AY1", "dʒ"),
        ("N *Y UW1", "-"),
        ("F *Y UW1", ""),
        ("V AE1 L *Y UW0", ""),
        ("IH1 *N P UH2 T", "m"),
        ("IH1 *N K AH2 M", "ŋ"),
        ("S IH1 *N", ""),
        ("K AA1 *R", "- ə ʌ ɚ ɝ"),
        ("V EH1 *R IY0", ""),
        ("B *ER1 D", "ɚ ə ʌ"),
        ("*ER0 AW1 N D", "ɝ ɹ"),
        ("F AO1 R *AH0 S T", "ʌ ɪ ʊ ɚ ɝ"),
        ("K EH1 R F *AH0 L IY0", "- ʌ ɪ ʊ"),
        ("K *AA1 T", "ɔ"),
        ("K *AA1 R", ""),
        ("B *AE1 TH", "ɑ"),
        ("B *AE1 D", ""),
        ("R OW1 Z *IH0 Z", "ə ʌ ʊ"),
        ("HH AE1 P *IY0", "ɪ"),
        ("R *IY0 P IY1 T", "ɪ ə ʌ"),
        ("B *IH0 F AO1 R", "i ə ʌ ʊ"),
        ("B AA1 T *AH0 L", "- ʌ ɪ ʊ"),
        ("*AH0 L OW1 N", "ʌ ɪ ʊ"),
        ("N *IH1 R", "i"),
        ("B *AE1 NG K", "eɪ ɛ"),
        ("SH *IY1 P", ""),
        ("SH *IH1 P", ""),
        ("D IH0 G R *IY1", ""),
    ],
)
def test_a_phone_has_exactly_these_other_forms(word, expected):
    assert forms(word) == set(expected.split())


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("s *i", ""),
        ("ʃ *ɪ p", ""),
        ("ə ɡ ɹ *i", ""),
        ("ɹ *i d ɪ ŋ", ""),
        ("ə *t æ k", ""),
        ("b ʌ *t ɚ", "d"),
        ("s ɪ *t i", "d"),
        ("h æ p *i", "ɪ"),
        ("b *ɪ f ˈɔ ɹ", "i ə ʌ ʊ"),
    ],
)
def test_missing_stress_is_inferred(word, expected):
    assert forms(word) == set(expected.split())


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.tuples(st.sampled_from(EN.phones), st.sampled_from([None, 0, 1, 2]))))
def test_no_context_excuses_a_learner_error(word):
    phones = [phone for phone, _ in word]
    allowed = EN.allowed(phones, [stress for _, stress in word])
    for (phone, stress), after, others in zip(word, [*phones, "#"][1:], allowed, strict=True):
        assert phone not in others
        if phone in {"θ", "ð", "l", "v", "w", "f", "z"} or (phone, after) == ("s", "#"):
            assert not others
        if phone == "i" and stress in (1, 2) and after != "ɹ":
            assert not others


def test_a_misspelt_tag_in_a_rule_is_refused():
    rule = {"becomes": {"a": [""]}, "contexts": ["vowl _"]}
    with pytest.raises(ValueError, match="vowl"):
        Variation({"a": {"manner": "vowel"}}, [rule], [])
