import csv
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import tonguetip
from tonguetip.audio import Audio, write_audio
from tonguetip.formats import read_textgrid, write_result
from tonguetip.tasks.corpus import run_corpus
from tonguetip.tasks.workers import in_processes

EXAMPLES = Path(__file__).parents[2] / "examples"
TEXT = "I think the weather is very nice today."


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "en.hmm"
    tonguetip.train_hmm(EXAMPLES, path, components=1)
    return path


@pytest.fixture
def corpus(tmp_path):
    corpus = tmp_path / "corpus"
    (corpus / "anna").mkdir(parents=True)
    for name in ("anna/take.1", "summary", "untold"):
        shutil.copy(EXAMPLES / "correct.wav", corpus / f"{name}.wav")
    write_audio(corpus / "silent.wav", Audio(np.zeros(8000, np.float32), 16_000))
    (corpus / "broken.wav").write_bytes(b"")
    for name in ("anna/take.1", "summary", "silent", "broken"):
        (corpus / f"{name}.txt").write_text(TEXT)
    return corpus


def summary(folder):
    with (folder / "summary.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


def contents(folder):
    return {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


def test_every_entry_gets_a_status_and_bad_ones_stop_nothing(corpus, model, tmp_path):
    steps, out = [], tmp_path / "out"
    run_corpus("align", corpus, out, model=model, jobs=1, progress=lambda *s: steps.append(s))
    rows = summary(out)
    assert {name: (row["status"], row["result"]) for name, row in rows.items()} == {
        "broken": ("error", ""),
        "silent": ("no_speech", "silent.TextGrid"),
        "summary": ("ok", "summary.TextGrid"),
        "untold": ("error", ""),
        "anna/take.1": ("ok", "anna/take.1.TextGrid"),
    }
    assert "file is empty" in rows["broken"]["problem"]
    assert "no transcript" in rows["untold"]["problem"]
    words = read_textgrid(out / "anna/take.1.TextGrid")["words"]
    assert [word.label for word in words] == TEXT[:-1].split()
    assert steps == [("align", done, 5) for done in range(6)]


def test_processes_write_the_same_files_as_one(corpus, model, tmp_path):
    for jobs in (1, 2):
        run_corpus("align", corpus, tmp_path / str(jobs), model=model, jobs=jobs, format="json")
    assert contents(tmp_path / "1") == contents(tmp_path / "2")
    alone = tonguetip.align(corpus / "summary.wav", TEXT, model=model)
    assert json.loads((tmp_path / "2/summary.json").read_bytes()) == alone.to_dict()


def test_the_summary_of_an_assessment_has_its_scores(corpus, tmp_path):
    run_corpus("assess", corpus, tmp_path / "out", jobs=1)
    rows = summary(tmp_path / "out")
    scores = json.loads((tmp_path / "out/summary.json").read_bytes())["scores"]
    assert {name: int(rows["summary"][name]) for name in scores} == scores
    assert (rows["summary"]["completeness"], rows["silent"]["total"]) == ("100", "")


def test_an_entry_named_summary_keeps_its_result(corpus, model, tmp_path):
    run_corpus("align", corpus, tmp_path, model=model, jobs=1, format="csv")
    assert summary(tmp_path)["summary-2"]["result"] == "summary-2.csv"
    assert "weather" in (tmp_path / "summary-2.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("source", ["untold.TextGrid", "summary.csv"])
def test_no_input_is_overwritten_even_through_a_link(corpus, model, tmp_path, source):
    write_result(
        tonguetip.align(corpus / "untold.wav", TEXT, model=model), corpus / "untold.TextGrid"
    )
    (corpus / "summary.csv").write_text(f"audio,text\nuntold.wav,{TEXT}\n")
    (tmp_path / "link").symlink_to(corpus)
    before, given = contents(corpus), corpus / source if source == "summary.csv" else corpus
    with pytest.raises(tonguetip.OutputError, match=f"{source} is an input"):
        run_corpus("align", given, tmp_path / "link", model=model)
    assert contents(corpus) == before


@pytest.mark.parametrize(
    ("task", "output", "options", "cause"),
    [
        ("assess", "out", {}, "can align, but not assess"),
        ("align", "out", {"lang": "fr"}, "not 'fr'"),
        ("align", "out", {"lexicon": "absent.dict"}, "cannot read the lexicon"),
        ("align", "out", {"jobs": 0}, "at least 1"),
        ("align", "out", {"format": "xml"}, "textgrid or json or csv"),
        ("align", "out.csv", {}, "need a folder"),
        ("align", "corpus/silent.wav", {}, "is not a folder"),
    ],
)
def test_what_would_fail_every_entry_is_refused_first(corpus, model, task, output, options, cause):
    with pytest.raises(tonguetip.Error, match=cause):
        run_corpus(task, corpus, corpus.parent / output, model=model, **options)
    assert list(corpus.parent.iterdir()) == [corpus]


class Fatal:
    """Ends the process that receives it."""

    def __reduce__(self):
        return os._exit, (1,)


def test_only_the_item_that_kills_its_process_is_lost():
    assert list(in_processes(abs, [-1, -2, Fatal(), -4], 2)) == [1, 2, None, 4]
