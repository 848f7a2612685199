"""The shipped Arabic model on synthetic recitations."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import tonguetip
from tonguetip.audio import read_audio
from tonguetip.evaluation.recitations import recitation_figures
from tonguetip.formats import Utterance
from tonguetip.tasks.corpus import run_corpus
from tonguetip.tasks.loading import load_listener

FOLDER = Path(__file__).parent / "recitations"
READING = FOLDER / "109006.wav"
VOWELLED = "لَكُمْ دِينُكُمْ وَلِيَ دِينِ"


def phones(result):
    return [phone for word in result.words for phone in word.phones]


def rejected(result):
    return [(phone.phone, phone.heard) for phone in phones(result) if phone.verdict == "reject"]


def broken(result):
    return [r.name for phone in phones(result) for r in phone.rules if r.verdict == "reject"]


@pytest.mark.parametrize(
    "given", [{"verse": "109:6"}, {"text": VOWELLED}, {"text": "لكم دينكم ولي دين"}]
)
def test_a_correct_verse_passes_however_it_is_given(given):
    result = tonguetip.assess(READING, **given)
    assert (result.status, result.lang, rejected(result)) == ("ok", "ar", [])
    assert [word.status for word in result.words] == ["spoken"] * 4
    assert result.scores.total >= 90
    assert result.scores.fluency is None


def test_a_wrong_letter_is_named_as_a_major_error():
    result = tonguetip.assess(READING, VOWELLED.replace("لَكُمْ", "لَغُمْ"))
    (wrong,) = (phone for phone in phones(result) if phone.verdict == "reject")
    assert (wrong.phone, wrong.heard) == ("ɣ", "k")
    assert [(rule.name, rule.severity) for rule in wrong.rules if rule.fault] == [
        ("letter", "major")
    ]
    assert wrong.advice
    assert wrong.advice_ar


def test_a_rule_that_was_not_kept_is_found():
    assert "qalqala" in broken(tonguetip.assess(FOLDER / "112003.wav", verse="112:3"))


@pytest.mark.parametrize(("verse", "status"), [("109:6", "ok"), ("112:1", "mismatch")])
def test_a_basmala_is_no_evidence_for_the_verse(verse, status):
    opening, audio = read_audio(FOLDER / "basmala.wav"), read_audio(READING)
    both = np.concatenate([opening.samples, audio.samples]), audio.rate
    assert tonguetip.assess(both, verse=verse).status == status


def test_reciting_a_verse_again_is_no_error():
    audio = read_audio(READING)
    result = tonguetip.assess((np.tile(audio.samples, 2), audio.rate), verse="109:6")
    assert [word.status for word in result.words] == ["spoken"] * 4 + ["repeated"] * 4
    assert (rejected(result), result.scores.completeness) == ([], 100)


def test_another_verse_is_a_mismatch():
    assert tonguetip.assess(READING, verse="111:2").status == "mismatch"


@pytest.mark.parametrize("others", ["", f"b.wav,{VOWELLED}\n"])
def test_a_reference_in_a_corpus_is_read_as_verses(tmp_path, others):
    for name in ("a.wav", "b.wav"):
        shutil.copy(READING, tmp_path / name)
    (tmp_path / "list.csv").write_text(f"audio,text\na.wav,109:6\n{others}", encoding="utf-8")
    run_corpus("assess", tmp_path / "list.csv", tmp_path / "out")
    assert '"lang": "ar"' in (tmp_path / "out" / "a.json").read_text(encoding="utf-8")


def test_the_figures_count_swapped_letters():
    readings = [Utterance("a", READING, VOWELLED)]
    figures = recitation_figures(readings, tonguetip.assess, load_listener(None).model)
    values = {figure.name: figure.value for figure in figures}
    assert values["correct phones rejected"] == 0
    assert values["swapped phone accepted"] < 50
    assert 0 < values["phone error rate with a free phone loop"] < 50
