from tonguetip.cli.display import alignment_lines, assessment_lines
from tonguetip.cli.terminal import show
from tonguetip.results import (
    Alignment,
    AssessedPhone,
    AssessedWord,
    Assessment,
    FeatureDifference,
    Phone,
    RuleFinding,
    Scores,
    Stress,
    Word,
)


def phone(symbol, score=None, verdict=None, **rest):
    return AssessedPhone(symbol, 0.1, 0.2, score=score, verdict=verdict, **rest)


def shown(lines, capsys):
    show("\n".join(lines))
    return capsys.readouterr().out


def test_an_assessment_shows_every_kind_of_finding_without_colour(capsys):
    place = (FeatureDifference("place", "dental", "alveolar"),)
    think = (
        phone("θ", 12, "reject", heard="s", features=place, advice="Touch the teeth."),
        phone("ɪ", 100, "accept"),
        phone("ŋ", 61, "repeat", heard="ŋ"),
        phone("k", 5, "reject", advice="Finish the word."),
    )
    right = tuple(phone(symbol, 95, "accept") for symbol in "əbstɹækt")
    words = (
        AssessedWord("think", "spoken", 0, 1, think, score=40, insertions=(Phone("ə", 1, 1.1),)),
        AssessedWord("", "inserted", 1, 2, (phone("ʌ"), phone("m"))),
        AssessedWord("so", "omitted", None, None, (phone("s", 0, "repeat"),), score=0),
        AssessedWord("abstract", "spoken", 2, 3, right, score=80, stress=Stress(2, 1, 9, "reject")),
    )
    result = Assessment("ok", "en", 3, words, Scores(total=55, accuracy=60, completeness=67))
    assert shown(assessment_lines(result), capsys).splitlines() == [
        "total 55   accuracy 60   completeness 67",
        "",
        "think      40  spoken    ✗θ 12    ✓ɪ 100   ?ŋ 61    ✗k 5",
        "    ✗ θ was heard as s (place: alveolar, not dental)",
        "      Touch the teeth.",
        "    ✗ k was dropped",
        "      Finish the word.",
        "    + added: ə",
        "               inserted  ʌ m",
        "so          0  omitted   s",
        "abstract   80  spoken    ✓ə 95    ✓b 95    ✓s 95    ✓t 95    ✓ɹ 95    ✓æ 95",
        "                         ✓k 95    ✓t 95",
        "    ✗ the stress was on syllable 1, not 2",
        "",
        "✓ right   ? not sure: say it again   ✗ wrong",
    ]


def test_an_alignment_shows_users_text_as_text(capsys):
    words = (
        Word("[b]a\x1bc", "spoken", 0.5, 1.0, (Phone("\x9b", 0.5, 1.0),)),
        Word("日本", "omitted", None, None, (Phone("n", None, None),)),
    )
    assert shown(alignment_lines(Alignment("ok", "und", 1, words)), capsys).splitlines() == [
        "   start      end  word         phone",
        r"    0.50     1.00  [b]a\u001bc",
        r"    0.50     1.00               \u009b",
        "       -        -  日本         (omitted)",
    ]


def test_a_broken_rule_is_shown_on_its_letter_and_arabic_is_fenced_in(capsys):
    rule = RuleFinding("m", "madd", "", "reject", (1, 2), 2.5, (4, 6), "short", "minor", "Hold.")
    vowel = phone("aː", 40, "reject", heard="aː", rules=(rule,), advice="Hold.", advice_ar="مد")
    result = Assessment("ok", "ar", 1, (AssessedWord("جاء", "spoken", 0, 1, (vowel,), score=60),))
    assert shown(assessment_lines(result), capsys).replace("\u200e", "|").splitlines()[2:-2] == [
        "|جاء|   60  spoken    ✗aː 40",
        "    ✗ madd on |ا|: too short, 2.5 counts for 4 to 6 (minor error)",
        "      Hold.",
        "      |مد|",
    ]
