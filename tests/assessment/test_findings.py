"""Lengths and wrong sounds are planted in a reading whose other phones are all right."""

import numpy as np
import pytest

from tonguetip.acoustics.states import SILENCE, States
from tonguetip.assessment.findings import with_findings
from tonguetip.assessment.reading import follow
from tonguetip.phonetics import inventory
from tonguetip.results import AssessedPhone, AssessedWord, Assessment, Scores
from tonguetip.text import read_prompt

STATES = States(inventory("ar").phones)
OPENING = "كَتَبَ لَكَ"
OPENED = "k a t a b a l a k a"
BASMALA = "b i s m i l l aː*2.5 h i rˤ rˤ aˤ ħ m aː*2.5 n i rˤ rˤ aˤ ħ iː*6 m _"


def scores(phones, frames):
    """Each phone lasts ``frames``, or that many times the number after its star."""
    columns = []
    for phone, _, times in (item.partition("*") for item in phones.split()):
        own = [SILENCE] if phone == "_" else list(STATES.columns(phone))
        count = round(frames * float(times or 1))
        columns += [own[at * len(own) // count] for at in range(count)]
    return np.where(np.array(columns)[:, None] == np.arange(STATES.count), 0, -9).astype("f")


def judged(text, phones, *, frames=12, wrong=None):
    """``wrong`` gives what the scorer heard for the expected phones that it rejects."""
    prompt, planted, wrong = read_prompt(text, lang="ar"), scores(phones, frames), wrong or {}
    attempts = follow(prompt, planted, STATES)

    def phone(sound):
        verdict = "reject" if sound.phone in wrong else "accept"
        times, heard = (sound.start / 100, sound.end / 100), wrong.get(sound.phone, sound.phone)
        return AssessedPhone(sound.phone, *times, score=90, verdict=verdict, heard=heard)

    words = tuple(
        AssessedWord(prompt.words[a.index].text, a.status, 0, 0, (*map(phone, a.sounds),), score=90)
        for a in attempts
    )
    result = Assessment("ok", "ar", len(planted) / 100, words, Scores(total=90, accuracy=90))
    return with_findings(result, attempts, prompt)


def found(result, name):
    phones = (phone for word in result.words for phone in word.phones)
    return [(phone, rule) for phone in phones for rule in phone.rules if rule.name == name]


@pytest.mark.parametrize("frames", [9, 12, 18])
@pytest.mark.parametrize(
    ("text", "phones", "name", "right", "wrong"),
    [
        ("مَالَكَ", "m aː*{} l a k", "madd_tabii", 2.5, 1),
        ("جَاءَكَ", "dʒ aː*{} ʔ a k", "madd_muttasil", 10, 5),
        ("دَابَّةُ", "d aː*{} b b a h", "madd_lazim", 18, 9),
        ("ثُمَّكَ", "θ u mː*{} a k", "ghunna", 5, 2.5),
        ("عَنْكُمْ", "ʕ a ŋ*{} k u m", "ikhfa", 5, 2.5),
    ],
)
def test_lengths_go_by_the_reciters_tempo(text, phones, name, right, wrong, frames):
    whole, cut = (
        judged(f"{OPENING} {text}", f"{OPENED} {phones.format(times)} _", frames=frames)
        for times in (right, wrong)
    )
    ((phone, rule),) = found(whole, name)
    assert (phone.verdict, rule.verdict, rule.advice) == ("accept", "accept", None)
    assert rule.counts == pytest.approx(rule.allowed[0], abs=0.2)
    assert whole.scores.total == 90
    ((phone, rule),) = found(cut, name)
    assert (phone.verdict, rule.verdict, rule.fault) == ("reject", "reject", "short")
    assert rule.counts < rule.allowed[0]
    assert (phone.advice, phone.advice_ar) == (rule.advice, rule.advice_ar)
    assert max(phone.score, cut.words[-1].score, cut.scores.total, cut.scores.accuracy) < 90


@pytest.mark.parametrize(("times", "frames"), [(1.7, 12), (0.6, 7)])
def test_a_near_miss_or_one_in_fast_recitation_is_a_doubt_that_costs_nothing(times, frames):
    result = judged(f"{OPENING} مَالَكَ", f"{OPENED} m aː*{times} l a k _*2", frames=frames)
    ((phone, rule),) = found(result, "madd_tabii")
    assert (phone.verdict, rule.fault, result.scores.total) == ("repeat", "short", 90)


def test_a_natural_madd_drawn_out_is_a_minor_error():
    result = judged(f"{OPENING} مَالَكُمَا", f"{OPENED} m aː*10 l a k u m aː*10 _")
    (_, inner), (_, last) = found(result, "madd_tabii")
    assert (inner.verdict, inner.fault, inner.severity) == ("reject", "long", "minor")
    assert last.verdict == "accept"  # it may be the room's echo


def test_a_recording_that_ends_in_a_madd_does_not_shorten_it():
    ((_, rule),) = found(judged(f"{OPENING} لَنَا", f"{OPENED} l a n aː*0.5"), "madd_tabii")
    assert rule.verdict == "accept"


@pytest.mark.parametrize(("times", "verdict"), [(20, "accept"), (3, "reject")])
def test_with_no_tempo_only_what_is_wrong_at_any_tempo_is_wrong(times, verdict):
    ((_, rule),) = found(judged("50:1", f"q aˤː*{times} f _"), "madd_lazim")
    assert (rule.counts, rule.verdict) == (None, verdict)


@pytest.mark.parametrize(
    ("lengths", "odd"),
    [([2.5] * 3, []), ([12] * 3, []), ([12, 2.5, 12], ["reject"]), ([12, 2.5], ["repeat"] * 2)],
)
def test_a_munfasil_may_be_short_or_long_but_not_both(lengths, odd):
    phones = " ".join(f"b i m aː*{times} ʔ a k a l a" for times in lengths)
    result = judged("بِمَا أَكَلَ " * len(lengths), f"{phones} _")
    assert {rule.verdict for _, rule in found(result, "madd_munfasil")} == {"accept"}
    assert [phone.verdict for phone, _ in found(result, "uneven_madd")] == odd


def test_a_stop_makes_a_munfasil_natural():
    result = judged("بِمَا أَكَلَ", "b i m aː*2.5 _ ʔ a k a l _")
    assert [rule.name for rule in result.words[0].phones[-1].rules] == ["madd_tabii"]


@pytest.mark.parametrize(("gap", "verdict"), [("_", "accept"), ("", "repeat")])
def test_sakt(gap, verdict):
    result = judged("75:27", f"w a q iː*2.5 l a m a n {gap} rˤ aˤː*6 q ə _")
    assert [rule.verdict for _, rule in found(result, "sakt")] == [verdict]


@pytest.mark.parametrize(
    ("text", "phones", "wrong", "name", "severity", "letters"),
    [
        ("صَبْرْ", "sˤ aˤ b ə rˤ", {"sˤ": "s"}, "letter", "major", "صَ"),
        ("صَبْرْ", "sˤ aˤ b ə rˤ", {"aˤ": "u"}, "short_vowel", "major", "صَ"),
        ("صَبْرْ", "sˤ aˤ b ə rˤ", {"rˤ": "r"}, "tafkhim", "minor", "رْ"),
        ("صَبْرْ", "sˤ aˤ b ə rˤ", {"ə": None}, "qalqala", "minor", "بْ"),
        ("عَنْكُمْ", "ʕ a ŋ*5 k u m", {"ŋ": "n"}, "ikhfa", "minor", "نْ"),
        ("أَنْبِئْ", "ʔ a mː*5 b i ʔ", {"mː": "n"}, "iqlab", "minor", "نْ"),
        ("عَلَّمْ", "ʕ a l l a m", {"l": None}, "shadda", "major", "لَّ"),
        ("مَالْ", "m aː*3 l", {"aː": "a"}, "madd_arid", "major", "ا"),
        ("قلب{q a l b}", "q a l b", {"l": "lˤ"}, "tarqiq", "minor", "ل"),
    ],
)
def test_a_wrong_sound_names_its_rule_and_letter(text, phones, wrong, name, severity, letters):
    (word,) = judged(text, f"{phones} _", wrong=wrong).words
    (rule,) = {rule for phone in word.phones for rule in phone.rules if rule.fault}
    assert (rule.name, rule.severity, word.text[slice(*rule.letters)]) == (name, severity, letters)


@pytest.mark.parametrize(
    ("opening", "words"), [("", 0), (BASMALA, 4), ("b i s m i l l aː*3 h _", 2)]
)
def test_a_formula_may_be_said_whole_in_part_or_not_at_all(opening, words):
    result = judged("112:2", f"{opening} ʔ a lˤ lˤ aˤː*2.5 h u sˤ sˤ aˤ m a d ə _")
    assert [word.status for word in result.words] == ["spoken"] * (words + 2)
    assert result.scores.total == 90


def test_a_reciter_may_go_back_by_several_verses():
    prompt = read_prompt("112:1-4", lang="ar")
    ways = [word.readings[0][0].pronunciations[0] for word in prompt.settled().words]
    surah = " ".join(phone for way in ways for phone in way.phones)
    attempts = follow(prompt, scores(f"{surah} _ {surah} _", 6), STATES)
    assert [a.status for a in attempts] == ["spoken"] * len(ways) + ["repeated"] * len(ways)
