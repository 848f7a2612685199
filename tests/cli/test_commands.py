import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import tonguetip
from tonguetip.audio import Audio, write_audio
from tonguetip.cli import run
from tonguetip.formats import read_textgrid

EXAMPLES = Path(__file__).parents[2] / "examples"
TEXT = "I think the weather is very nice today."
PROGRAM = [sys.executable, "-m", "tonguetip"]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "en.hmm"
    assert run(["train", "hmm", str(EXAMPLES), "-o", str(path), "--components", "1"]) == 0
    return path


@pytest.fixture(autouse=True)
def _folder(trained, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(trained, "en.hmm")
    shutil.copy(EXAMPLES / "correct.wav", "a.wav")
    write_audio("silent.wav", Audio(np.zeros(8000, np.float32), 16_000))
    for name in ("a.txt", "silent.txt", "text.csv"):
        Path(name).write_text(TEXT)


@pytest.fixture
def align(capsys):
    """Run ``align`` with the small model; return the status and both streams."""
    return lambda *given: (run(["align", "--model", "en.hmm", *given]), *capsys.readouterr())


def test_assess_shows_scores_words_and_phones(capsys):
    assert run(["assess", "a.wav", TEXT]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith("total ")
    assert [line.split()[0] for line in lines if " spoken " in line] == TEXT[:-1].split()


@pytest.mark.parametrize(
    ("arguments", "piped"),
    [
        (["a.wav", TEXT], None),
        (["a.wav", "--text-file", "a.txt"], None),
        (["a.wav", "--text-file", "-"], "a.txt"),
        (["a.wav", "-"], "a.txt"),
        (["-", TEXT], "a.wav"),
    ],
)
def test_every_way_in_prints_the_librarys_result(align, monkeypatch, arguments, piped):
    if piped:
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path(piped).read_bytes())))
    status, out, err = align(*arguments, "--json")
    assert (status, err) == (0, "")
    assert json.loads(out) == tonguetip.align("a.wav", TEXT, model="en.hmm").to_dict()


def test_a_file_takes_the_place_of_the_table(align):
    assert align("a.wav", TEXT, "-o", "new/a.TextGrid") == (0, "", "")
    assert read_textgrid(Path("new/a.TextGrid"))["words"][1].label == "think"


def test_guesses_go_to_standard_error(align):
    status, out, err = align("a.wav", TEXT.replace("think", "thinck"))
    assert (status, err) == (0, "not in the dictionary, so guessed: thinck{θ ɪ ŋ k}\n")
    assert "thinck" in out


def test_silence_is_status_1(align):
    status, out, err = align("silent.wav", TEXT, "--json")
    assert (status, json.loads(out)["status"]) == (1, "no_speech")
    assert err.startswith("no_speech: ")


def test_a_corpus_names_its_failures(align):
    status, out, err = align(".", "-o", "out", "--format", "TextGrid", "--jobs", "1")
    assert (status, out) == (1, "")
    assert err.splitlines()[-2:] == [
        "silent: no_speech: no speech was found in the recording",
        f"1 ok, 1 no_speech; see {Path('out/summary.csv')}",
    ]


def test_training_names_what_it_left_out(capsys):
    assert run(["train", "hmm", ".", "-o", "new.hmm", "--components", "1"]) == 1
    assert "left out silent: it is " in capsys.readouterr().err
    assert Path("new.hmm").is_file()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Missing argument"),
        ([""], "AUDIO is empty"),
        (["a.wav"], "give the text"),
        (["a.wav", ""], "the text is empty"),
        (["a.wav", "a.txt"], "give it with --text-file"),
        (["a.wav", "two", "words"], "extra argument"),
        (["a.wav", "so{q}"], "unknown English phone 'q'"),
        (["a.wav", TEXT, "--jsn"], "No such option"),
        (["a.wav", TEXT, "--text-file", "a.txt"], "not both"),
        (["a.wav", "--text-file", "no\n\x1b[2J"], r"no\u000a\u001b[2J"),
        (["a.wav", TEXT, "-o", "a.wav"], "must end in"),
        (["a.wav", "--text-file", "text.csv", "-o", "text.csv"], "is an input"),
        (["a.wav", TEXT, "--format", "csv"], "for a corpus"),
        (["a.wav", TEXT, "--model", "a.txt"], "not a tonguetip model"),
        (["absent.wav", TEXT], "absent.wav"),
        (["absent", "-o", "out"], "no recording or corpus absent"),
        (["-", "-"], "not both"),
        (["."], "with -o"),
        ([".", TEXT, "-o", "out"], "its own texts"),
        ([".", "--json", "-o", "out"], "--format json"),
    ],
)
def test_bad_input_is_one_line_and_status_2(align, arguments, cause):
    status, out, err = align(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_version(capsys):
    assert run(["--version"]) == 0
    assert capsys.readouterr().out.startswith("tonguetip ")


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", *PROGRAM[1:], "assess", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "rich"}


def test_a_pipe_gets_utf8_in_any_locale():
    command = [*PROGRAM, "align", "a.wav", TEXT, "--model", "en.hmm"]
    done = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert "θ" in done.stdout.decode()


def test_a_closed_pipe_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    command = [*PROGRAM, "align", "a.wav", TEXT, "--model", "en.hmm"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
