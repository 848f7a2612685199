"""Training and aligning Arabic, with a tone standing for each phone."""

import json
import subprocess
import sys

import numpy as np
import pytest

import tonguetip
from tonguetip.audio import Audio, write_audio
from tonguetip.phonetics import inventory
from tonguetip.text import read_prompt

RATE = 16_000
BASMALA = "بِسْمِ اللَّهِ الرَّحْمَنِ الرَّحِيمِ"
TEXTS = ["قل هو الله أحد", "الله الصمد", "الرحمن الرحيم", BASMALA, "أَحَدْ", "قُلْ", "هُوَ صَمَدْ"]
PHONES = inventory("ar").phones
HERTZ = dict(zip(PHONES, np.geomspace(250, 7000, len(PHONES)), strict=True))


def say(texts, rng):
    """Each text in one breath, with silence around it."""
    hertz = [0] * 2
    for text in texts:
        for index, word in enumerate(read_prompt(text).settled().words):
            ways = word.readings[0][0].pronunciations
            way = next(way for way in ways if way.start != ("pause" if index else "joined"))
            hertz += [HERTZ[phone] for phone in way.phones]
        hertz += [0] * 2
    hertz = np.repeat(hertz, 160 * rng.integers(7, 11, len(hertz)))
    tones = 0.3 * np.sin(2 * np.pi * hertz * np.arange(len(hertz)) / RATE)
    return Audio(np.float32(tones + rng.normal(0, 0.01, len(tones))), RATE)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    corpus, rng = tmp_path_factory.mktemp("tones"), np.random.default_rng(0)
    for number, text in enumerate(TEXTS * 3):
        write_audio(corpus / f"{number}.wav", say([text] if number else [BASMALA, text], rng))
        (corpus / f"{number}.txt").write_text(text, encoding="utf-8")
    steps = []
    done = tonguetip.train_hmm(
        corpus, corpus / "ar.hmm", components=1, progress=lambda *step: steps.append(step)
    )
    assert not done.left_out
    assert steps.count(("train", 3, 3)) == 2  # again, with the basmala that it heard
    return corpus / "ar.hmm"


@pytest.mark.parametrize(("opening", "words"), [([], 2), ([BASMALA], 6)])
def test_a_formula_is_in_the_result_only_if_it_was_said(model, opening, words):
    audio = say([*opening, "الله الصمد"], np.random.default_rng(1))
    result = tonguetip.align(audio, verse="112:2", model=model)
    assert (result.status, result.lang) == ("ok", "ar")
    assert [word.status for word in result.words] == ["spoken"] * words
    assert " ".join(p.phone for p in result.words[-1].phones) == "sˤ sˤ aˤ m a d ə"


def test_the_command_line_takes_verses(model):
    audio = model.with_name("1.wav")
    command = ["-m", "tonguetip", "align", audio, "--verse", "112:2", "--model", model, "--json"]
    printed = subprocess.run([sys.executable, *command], capture_output=True, check=True).stdout
    assert [word["status"] for word in json.loads(printed)["words"]] == ["spoken"] * 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"text": "قَلْب", "verse": "112:1"}, "either a text or verses"),
        ({"verse": "112:1", "lang": "en"}, "not 'en'"),
    ],
)
def test_bad_requests_name_their_cause(arguments, cause):
    with pytest.raises(tonguetip.Error, match=cause):
        tonguetip.align("unread.wav", **arguments)
