"""Each test plants what was said in the log-likelihoods, and reads a text against it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tonguetip.acoustics.states import SILENCE, States
from tonguetip.assessment.evidence import passages
from tonguetip.assessment.reading import follow, has_speech
from tonguetip.phonetics import inventory
from tonguetip.text import read_prompt

STATES = States(inventory("en").phones)


def said(phones):
    """90 ms for each phone and for each ``_``, a pause."""
    columns = [
        c for p in phones.split() for c in ([SILENCE] * 3 if p == "_" else STATES.columns(p))
    ]
    return np.where(np.repeat(columns, 3)[:, None] == np.arange(STATES.count), 0, -9).astype("f")


def read(text, phones):
    return follow(read_prompt(text), said(phones), STATES)


def statuses(words):
    return [(word.index, word.status) for word in words]


def test_times_are_recovered():
    words = read("see me", "_ s i _ _ m i")
    times = [(sound.phone, sound.start, sound.end) for word in words for sound in word.sounds]
    assert times == [("s", 9, 18), ("i", 18, 27), ("m", 45, 54), ("i", 54, 63)]


@pytest.mark.parametrize("phones", ["i ð ɚ", "aɪ ð ɚ"])
def test_the_variant_that_was_said_is_chosen(phones):
    (word,) = read("either", phones)
    assert [sound.phone for sound in word.sounds] == phones.split()


def test_a_number_is_one_word_that_may_hold_a_pause():
    (word,) = read("$5", "f aɪ v _ _ d ɑ l ɚ z")
    assert all(sound.found for sound in word.sounds)
    assert word.sounds[3].start == 45


@pytest.mark.parametrize("heard", ["s", "m"])
def test_a_substitution_marks_that_phone_alone(heard):
    (word,) = read("think", f"{heard} ɪ ŋ k")
    assert [sound.found for sound in word.sounds] == [False, True, True, True]
    assert word.sounds[0].end == 9


@pytest.mark.parametrize(
    ("text", "phones"), [("butter", "b ʌ d ɚ"), ("car", "k ɑ"), ("last", "l æ s")]
)
def test_correct_variation_is_found(text, phones):
    (word,) = read(text, phones)
    assert all(sound.found for sound in word.sounds)


def test_a_dropped_sound_holds_one_frame():
    (word,) = read("cats", "k æ t _")
    last = word.sounds[-1]
    assert (last.dropped, last.found, last.start, last.end) == (True, False, 26, 27)


@pytest.mark.parametrize("phones", ["s ə k u l _", "s k u l ə _"])
def test_an_added_vowel_belongs_to_its_word(phones):
    (word,) = read("school", phones)
    assert [sound.phone for sound in word.added] == ["ə"]


def test_an_omitted_word_keeps_its_place():
    words = read("we like green fish", "w i l aɪ k f ɪ ʃ")
    assert statuses(words) == [(0, "spoken"), (1, "spoken"), (2, "omitted"), (3, "spoken")]


def test_an_omitted_sentence_stretches_no_word():
    words = read("we like " + "long green " * 8 + "fish soup", "w i l aɪ k _ f ɪ ʃ s u p")
    assert [word.index for word in words if word.status == "spoken"] == [0, 1, 18, 19]


def test_an_inserted_word_has_the_phones_that_were_heard():
    words = read("we like fish", "w i l aɪ k ɡ ɹ i n f ɪ ʃ")
    assert statuses(words) == [(0, "spoken"), (1, "spoken"), (None, "inserted"), (2, "spoken")]
    assert [sound.phone for sound in words[2].sounds] == ["ɡ", "ɹ", "i", "n"]


def test_going_back_repeats_words():
    words = read("we like fish", "w i l aɪ k _ w i l aɪ k f ɪ ʃ")
    assert statuses(words) == [
        (0, "spoken"),
        (1, "spoken"),
        (0, "repeated"),
        (1, "repeated"),
        (2, "spoken"),
    ]


def test_silence_is_no_speech():
    assert not has_speech(said("_ _"))
    assert has_speech(said("_ s"))


def test_passages_end_at_pauses_and_lose_no_word():
    words = read("we like green fish " * 20, "w i l aɪ k ɡ ɹ i n f ɪ ʃ _ " * 20)
    cut = list(passages(words))
    assert len(cut) > 3
    assert [word for passage in cut for word in passage] == words
    assert all(len(passage) % 4 == 0 for passage in cut)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(
        st.sampled_from(["a", "the", "strengths", "1984", "I", "see"]), min_size=1, max_size=6
    ),
    st.lists(st.sampled_from([*STATES.phones, "_"]), min_size=1, max_size=15),
)
def test_any_speech_gives_each_word_once_and_times_in_order(text, phones):
    words = read(" ".join(text), " ".join(phones))
    once = sorted(word.index for word in words if word.status in ("spoken", "omitted"))
    assert once == list(range(len(text)))
    sounds = [s for word in words if word.status != "omitted" for s in word.sounds + word.added]
    spans = sorted((sound.start, sound.end) for sound in sounds)
    assert all(start < end for start, end in spans)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)


def test_a_vowel_between_a_weak_and_a_strong_form_is_correct_in_both():
    (weak,), (strong,) = read("had", "h ə d"), read("had", "h æ d")
    assert "æ" in weak.sounds[1].allowed
    assert "ə" in strong.sounds[1].allowed
    assert "æ" not in read("had{h ə d}", "h ə d")[0].sounds[1].allowed


@pytest.mark.parametrize(
    ("text", "phones", "correct"),
    [
        ("this shirt", "ð ɪ ʃ ɝ t", True),
        ("this shirt", "ð ɪ _ ʃ ɝ t", False),
        ("this bird", "ð ɪ b ɝ d", False),
    ],
)
def test_a_final_sound_may_merge_only_into_a_like_one(text, phones, correct):
    last = read(text, phones)[0].sounds[-1]
    assert last.dropped
    assert (None in last.allowed) == correct


ANIMALS = {"m": "m ʌ ŋ k i z", "r": "ɹ æ b ə t s", "s": "s p aɪ d ɚ z", "t": "t aɪ ɡ ɚ z"}


@pytest.mark.parametrize("order", ["m s r s t", "m s r t", "s m r s t", "m t s r", "m s t r s"])
def test_the_words_of_the_text_stay_in_order_however_they_were_said(order):
    words = read("monkeys rabbits spiders tigers", " _ ".join(map(ANIMALS.get, order.split())))
    assert [w.index for w in words if w.status in ("spoken", "omitted")] == [0, 1, 2, 3]


def test_going_back_for_a_skipped_word_makes_the_early_try_the_repeat():
    words = read("monkeys rabbits spiders", " _ ".join(map(ANIMALS.get, "msrs")))
    assert [word.index for word in words if word.status == "spoken"] == [0, 1, 2]
    assert words[-1].status == "spoken"


def test_a_reader_is_found_again_after_a_long_skip():
    text = "monkeys " + 30 * "blue window " + "rabbits spiders tigers"
    words = read(text, " _ ".join(map(ANIMALS.get, "mrst")))
    assert [word.status for word in words] == ["spoken"] + 60 * ["omitted"] + 3 * ["spoken"]
