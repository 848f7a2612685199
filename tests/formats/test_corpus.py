import subprocess
import sys

import pytest

from tonguetip.errors import AudioError, CorpusError
from tonguetip.formats import is_corpus, read_corpus
from tonguetip.formats.textgrid import format_textgrid
from tonguetip.segments import Segment


def entries(path):
    utterances = read_corpus(path)
    assert [u.problem for u in utterances] == [None] * len(utterances)
    return [(u.name, u.text, u.speaker) for u in utterances]


def problems(path):
    return {u.name: u.problem for u in read_corpus(path)}


def test_folder_with_transcripts_beside_the_audio(tree):
    root = tree(
        {
            "a.wav": None,
            "a.txt": "\ufeff10 20 go\r\non\r\n",
            "s1/B.v2.WAV": None,
            "s1/b.v2.LAB": "naïve",
            "s1/._B.v2.WAV": b"resource fork",
            ".cache/c.wav": None,
            "README.txt": "Not a transcript.",
        }
    )
    assert entries(root) == [("a", "10 20 go on", None), ("s1/B.v2", "naïve", "s1")]
    assert read_corpus(root)[0].read(rate=8000).duration == 2


def test_folder_keeps_unusable_entries(tree):
    root = tree(dict.fromkeys(["a.wav", "b.wav", "c.wav", "d.wav"]))
    tree({"b.txt": " \n", "c.txt": b"caf\xe9!", "d.TextGrid": "hello"})
    found = problems(root)
    assert "no transcript" in found["a"]
    assert "empty" in found["b"]
    assert "UTF-8" in found["c"]
    assert "not a TextGrid" in found["d"]
    assert read_corpus(root)[0].read().duration == 2


def test_linked_folders_are_followed_once(tree):
    root = tree({"corpus/a.wav": None, "corpus/a.lab": "a", "far/b.wav": None, "far/b.lab": "b"})
    (root / "corpus/s2").symlink_to(root / "far")
    (root / "far/loop").symlink_to(root / "corpus")
    assert entries(root / "corpus") == [("a", "a", None), ("s2/b", "b", "s2")]


def test_textgrid_tiers_are_speakers(tree):
    tiers = {"s1": [Segment("fine", 1, 1.5)], "s2": [Segment("how are you", 0.25, 1)]}
    root = tree({"talk.wav": None, "talk.TextGrid": format_textgrid(tiers, 2)})
    assert entries(root) == [("talk-0001", "how are you", "s2"), ("talk-0002", "fine", "s1")]
    samples = read_corpus(root)[1].read().samples
    assert (len(samples), samples[0], samples[-1]) == pytest.approx((8000, 0, 0.5), abs=1e-3)


def test_a_word_alignment_gives_its_words(tree):
    tiers = {"words": [Segment("a", 0, 1), Segment("b", 1, 2)], "phones": [Segment("eɪ", 0, 1)]}
    root = tree({"x.wav": None, "x.TextGrid": format_textgrid(tiers, 2)})
    assert entries(root) == [("x", "a b", None)]


@pytest.mark.parametrize(
    ("audio", "files", "text", "speaker"),
    [
        ("19/198/19-198-0001.flac", {"19/198/19-198.trans.txt": "19-198-0001 A B"}, "A B", "19"),
        ("DR1/FA0/SA1.WAV", {"DR1/FA0/SA1.TXT": "0 9 Go.", "DR1/FA0/SA1.PHN": ""}, "Go.", "FA0"),
        ("bdl/a1.wav", {"cmuarctic.data": '( a1 "Say \\"no\\"." )\n'}, 'Say "no".', "bdl"),
        (
            "cmu_us_slt_arctic/wav/a1.wav",
            {"cmu_us_slt_arctic/etc/txt.done.data": '( a1 "Go." )\n'},
            "Go.",
            "slt",
        ),
        ("wav/t/s1/a1.wav", {"etc/an4_train.transcription": "<s> GO </s> (a1)\n"}, "GO", "s1"),
    ],
)
def test_publishers_layouts(tree, audio, files, text, speaker):
    assert entries(tree({audio: None, **files})) == [(audio.rpartition(".")[0], text, speaker)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("m.csv", 'audio,text,speaker\nw/a.wav,"Yes, café",007\n'),
        ("m.CSV", '\ufeffSpeaker ID, Text ,Audio,\r\n007, "Yes, café", w\\a.wav,\r\n,,,\r\n'),
        ("m.csv", "Week 3\n\naudio;text;speaker\nw/a.wav;Yes, café;007"),
        ("m.csv", 'sep=,\raudio,text,speaker\rw/a.wav,"Yes,\rcafé",007\r'),
        ("m.tsv", "path\tsentence\tclient_id\nw/a.wav\tYes, café\t007\n".encode("utf-16")),
        ("m.jsonl", '\n{"audio": "w/a.wav", "text": "Yes, caf\\u00e9", "speaker": "007"}\r\n'),
    ],
)
def test_manifests_as_people_save_them(tree, name, content):
    root = tree({"w/a.wav": None, name: content})
    assert entries(root / name) == [("w/a", "Yes, café", "007")]


@pytest.mark.parametrize(
    "texts", [('"No," he said', "b"), ('"It begins', 'and ends"'), ('"Open', "b")]
)
def test_bare_quotation_marks_in_a_tsv_file_swallow_no_row(tree, texts):
    content = "audio\ttext\n" + "".join(f"a.wav\t{text}\n" for text in texts)
    root = tree({"a.wav": None, "m.tsv": content})
    assert tuple(u.text for u in read_corpus(root / "m.tsv")) == texts


def test_manifest_with_stretches_and_a_long_text(tree):
    root = tree({"a.wav": None, "m.csv": f"audio,text,start,end\na.wav,{'go ' * 99_999},1.5,\n"})
    (utterance,) = read_corpus(root / "m.csv")
    assert (utterance.read().duration, len(utterance.text.split())) == (0.5, 99_999)


def test_decimal_commas_unless_they_could_mark_thousands(tree):
    root = tree({"a.wav": None, "m.csv": "audio;text;start;end\na.wav;a;0,125;1,5\na.wav;b;;1,500"})
    plain, ambiguous = read_corpus(root / "m.csv")
    assert (plain.start, plain.end) == (0.125, 1.5)
    assert "'1,500' is not a stretch" in ambiguous.problem


def test_manifest_keeps_unusable_rows(tree):
    rows = f"audio,text\na.wav,Yes, please\n,hello\ngone.wav,hello\na.wav\n{'x' * 300},hello"
    lines = '{"audio": "a.wav", "text": ["a"]}\n{"audio": \n{"audio": "a.wav", "text": 12, "id": 3}'
    root = tree({"a.wav": None, "m.csv": rows, "m.jsonl": lines})
    found = problems(root / "m.csv")
    assert "too many cells" in found["line-2"]
    assert "no audio file" in found["line-3"]
    assert "gone.wav" in found["gone"]
    assert "empty" in found["a"]
    assert "no audio file" in found["x" * 200]
    found = problems(root / "m.jsonl")
    assert "its text" in found["line-1"]
    assert "not a JSON object" in found["line-2"]
    assert found["3"] is None


def test_names_are_unique_and_stay_inside_the_output_folder(tree):
    ids = ["../../up", "/top", "C:\\x", "a", "A", "a-2", "a", "..", "nul"]
    root = tree({"a.wav": None, "m.csv": "id,audio,text\n" + ",a.wav,go\n".join([*ids, ""])})
    names = [u.name for u in read_corpus(root / "m.csv")]
    assert names == ["up", "top", "C_/x", "a", "A-3", "a-2", "a-4", "_", "_nul"]


def test_kaldi_paths_start_from_the_parent(tree):
    root = tree(
        {
            "WAVE/a b.WAV": None,
            "train/wav.scp": "u1\tWAVE/a b.WAV\n",
            "train/text": "u1\tGO ON\n",
            "train/utt2spk": "u1 0001\n",
        }
    )
    assert entries(root / "train") == [("u1", "GO ON", "0001")]


def test_kaldi_segments(tree):
    segments = "u1 r 0.5 1\nu2 r 1 -1\nu3 r 1 9\nu4 r 2 1\nu5 gone 0 1\nu6 r\nu7 r 0 1\nu9 r 0 nan"
    text = "".join(f"u{n} go\n" for n in (1, 2, 3, 4, 5, 6, 8, 9))
    root = tree({"r.wav": None, "wav.scp": "r r.wav", "segments": segments, "text": text})
    first, second, third, *_ = read_corpus(root)
    assert first.read().samples[[0, -1]] == pytest.approx([-0.5, 0], abs=1e-3)
    assert second.read(rate=8000).duration == 1
    with pytest.raises(AudioError, match="ends at 2 s"):
        third.read()
    found = problems(root)
    assert "not a stretch" in found["u4"]
    assert "not in wav.scp" in found["u5"]
    assert "line in segments" in found["u6"]
    assert "not in the file 'text'" in found["u7"]
    assert "not in segments" in found["u8"]
    assert "not a stretch" in found["u9"]


def test_a_changed_recording_is_decoded_again(tree):
    root = tree({"r.wav": None, "wav.scp": "r r.wav", "segments": "u r 0 1", "text": "u go"})
    (utterance,) = read_corpus(root)
    assert utterance.read().duration == 1
    tree({"r.wav": b""})
    with pytest.raises(AudioError, match="empty"):
        utterance.read()


def test_a_piped_command_is_never_run(tree, tmp_path):
    (utterance,) = read_corpus(tree({"wav.scp": f"u touch {tmp_path}/ran |", "text": "u go"}))
    with pytest.raises(CorpusError, match="piped command"):
        utterance.read()
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("files", "name", "message"),
    [
        ({}, "gone", "no folder or manifest"),
        ({}, "gone.csv", "No such file"),
        ({"a.wav": None}, "a.wav", "not a corpus"),
        ({"notes.txt": "hello"}, "", "no recordings"),
        ({"m.csv": "a.wav,hello"}, "m.csv", "columns audio and text"),
        ({"m.csv": "audio,text,Text"}, "m.csv", "2 columns named text"),
        ({"m.csv": 'audio,text\na.wav,"open\nb.wav,b'}, "m.csv", "line 2: a quoted cell"),
        ({"wav.scp": "u a.wav\nu b.wav"}, "", "line 2: 'u' already"),
    ],
)
def test_an_unreadable_corpus_names_the_cause(tree, files, name, message):
    with pytest.raises(CorpusError, match=message):
        read_corpus(tree(files) / name)


def test_is_corpus(tmp_path):
    paths = [tmp_path, "m.CSV", "m.tsv", "m.jsonl", "a.wav", "-", "x" * 300]
    assert [is_corpus(path) for path in paths] == [True] * 4 + [False] * 3


def test_importing_loads_no_heavy_library():
    code = "import sys, tonguetip.formats; print({'numpy', 'av'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
