import json

import pytest

from tonguetip.errors import CorpusError
from tonguetip.formats import ScoredWord, read_speechocean, read_timit
from tonguetip.segments import Segment

SPEECHOCEAN = {
    "WAVE/S1/001.WAV": None,
    "test/wav.scp": "001\tWAVE/S1/001.WAV\n",
    "test/text": "001\tWE\n",
    "test/utt2spk": "001 0001\n",
    "test/spk2age": "0001\t9\n",
    "test/spk2gender": "0001\tf\n",
}


def scores(phones):
    word = {"text": "WE", "phones": phones, "phones-accuracy": [2, 1.4]}
    word |= {"accuracy": 7, "stress": 10, "total": 8}
    sentence = {"total": 5, "accuracy": 6, "fluency": 7, "prosodic": 8, "words": [word]}
    return json.dumps({"001": sentence})


@pytest.mark.parametrize(
    ("name", "phones"), [("scores.json", ["W", "IY0"]), ("resource/scores.json", "W IY0")]
)
def test_speechocean(tree, name, phones):
    (scored,) = read_speechocean(tree({**SPEECHOCEAN, name: scores(phones)}), "test")
    assert (scored.utterance.text, scored.utterance.read().duration) == ("WE", 2)
    assert (scored.utterance.speaker, scored.age, scored.gender) == ("0001", 9, "f")
    assert (scored.total, scored.accuracy, scored.fluency, scored.prosodic) == (5, 6, 7, 8)
    assert scored.words == (ScoredWord("WE", ("W", "IY0"), (2, 1.4), 7, 10, 8),)


@pytest.mark.parametrize(
    ("files", "split", "message"),
    [
        ({}, "test", "no scores.json"),
        ({"scores.json": "{}"}, "dev", "cannot read .*dev"),
        ({"scores.json": "{}"}, "test", "no entry for '001'"),
        ({"scores.json": "{"}, "test", "damaged"),
        ({"scores.json": scores("W")}, "test", "one score for each phone"),
    ],
)
def test_damaged_speechocean(tree, files, split, message):
    with pytest.raises(CorpusError, match=message):
        read_speechocean(tree(SPEECHOCEAN | files), split)


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_timit(tree, case):
    files = {
        "wav": None,
        "txt": "0 32000 Oh.\n",
        "wrd": "8000 16000 oh\n",
        "phn": "0 8000 h#\n8000 16000 ow\n",
    }
    (timed,) = read_timit(tree({case(f"dr1/fa0/sa1.{k}"): v for k, v in files.items()}))
    assert (timed.utterance.name, timed.utterance.speaker) == (case("dr1/fa0/sa1"), case("fa0"))
    assert (timed.utterance.text, timed.utterance.problem) == ("Oh.", None)
    assert timed.words == (Segment("oh", 0.5, 1),)
    assert timed.phones == (Segment("h#", 0, 0.5), Segment("ow", 0.5, 1))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "no TIMIT recordings"),
        ({"a.phn": "0 1 h#"}, r"cannot read .*a\.wrd"),
        ({"a.phn": "0 1 h#\n1 ow", "a.wrd": ""}, r"a\.phn, line 2"),
    ],
)
def test_damaged_timit(tree, files, message):
    with pytest.raises(CorpusError, match=message):
        read_timit(tree({"a.wav": None, **files}))
