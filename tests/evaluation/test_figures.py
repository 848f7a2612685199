from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import tonguetip
from tonguetip.evaluation.boundaries import boundary_figures, fold_timit
from tonguetip.evaluation.learners import learner_figures
from tonguetip.evaluation.natives import native_figures
from tonguetip.evaluation.screening import flaw
from tonguetip.formats import ScoredUtterance, ScoredWord, TimedUtterance, read_corpus
from tonguetip.results import Alignment, Phone, Word
from tonguetip.segments import Segment

EXAMPLES = {u.name: u for u in read_corpus(Path(__file__).parents[2] / "examples")}


def by_name(figures):
    return {figure.name: figure.value for figure in figures}


def segments(*labels):
    return tuple(Segment(label, n / 10, (n + 1) / 10) for n, label in enumerate(labels))


def test_a_closure_joins_its_own_release_only():
    folded = fold_timit(segments("h#", "tcl", "ch", "ix", "kcl", "t", "q", "dx"))
    assert [(s.label, s.start) for s in folded] == [
        ("tʃ", 0.1),
        ("ɪ", 0.3),
        ("k", 0.4),
        ("t", 0.5),
        ("t", 0.7),
    ]


def test_boundary_errors_count_both_ends_where_phones_agree():
    timed = TimedUtterance(
        EXAMPLES["correct"], (Segment("see", 0.1, 0.3),), segments("h#", "s", "ih")
    )
    word = Word("see", "spoken", 0.09, 0.33, (Phone("s", 0.09, 0.25), Phone("i", 0.25, 0.33)))
    figures = by_name(boundary_figures([timed], lambda *_: Alignment("ok", "en", 1, (word,))))
    assert figures["mean word boundary error"] == pytest.approx(20)
    assert figures["mean phone boundary error"] == pytest.approx(30)
    assert figures["phone boundaries within 20 ms"] == 50


def test_a_lost_byte_is_damage(tmp_path):
    whole = EXAMPLES["correct"].audio.read_bytes()
    (tmp_path / "slipped.wav").write_bytes(whole[:40_000] + whole[40_001:] + b"\0")
    assert flaw(EXAMPLES["correct"]) is None
    assert "damaged" in flaw(replace(EXAMPLES["correct"], audio=tmp_path / "slipped.wav"))


def test_planted_errors_are_found_by_the_model_and_missed_by_a_judge_that_accepts_all():
    def lenient(audio, text):
        result = tonguetip.assess(audio, text)
        words = [
            replace(w, phones=[replace(p, verdict="accept") for p in w.phones])
            for w in result.words
        ]
        return replace(result, words=words)

    readings = [EXAMPLES[name] for name in ("correct", "liquids", "vowels")]
    figures = by_name(native_figures(readings, tonguetip.assess))
    assert figures["correct phones rejected"] == 0
    assert figures["swapped phone rejected"] >= 75
    assert figures["another sentence's text gives mismatch"] == 100
    assert by_name(native_figures(readings, lenient))["swapped phone rejected"] == 0


def test_scores_correlate_with_labels_that_mark_the_wrong_sounds():
    entries = "AY1, TH IH1 NG K, DH AH0, W EH1 DH ER0, IH1 Z, V EH1 R IY0, N AY1 S, T AH0 D EY1"

    def scored(name, wrong, total):
        words = tuple(
            ScoredWord(text, phones, tuple(2 * (p not in wrong) for p in phones), 10, 10, 10)
            for text, phones in zip(
                EXAMPLES[name].text[:-1].split(), map(str.split, entries.split(",")), strict=True
            )
        )
        return ScoredUtterance(EXAMPLES[name], 30, "f", total, total, 10, 10, words)

    labelled = [scored("correct", (), 10), scored("mispronounced", ("TH", "V"), 7)]
    figures = by_name(learner_figures(labelled, tonguetip.assess))
    assert figures["phone score"] > 0.9
    assert figures["sentence total"] == pytest.approx(1)
    assert figures["phones wrong to the experts: rejected"] == 100
    assert np.isnan(figures["children: phone score"])
