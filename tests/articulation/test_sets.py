import tomllib

import pytest

import tonguetip
from tonguetip.articulation.sets import DATA, OTHER, chosen, feature_sets, near_pairs, table_symbols
from tonguetip.articulation.symbols import is_phone, read_labels
from tonguetip.phonetics import inventory

SOUNDS = "ʔ b t θ dʒ ħ x d ð r z s ʃ sˤ dˤ tˤ ðˤ ʕ ɣ f q k l m n h w j"
LETTERS = dict(zip("ءبتثجحخدذرزسشصضطظعغفقكلمنهوي", SOUNDS.split(), strict=True))
SETS = {feature.name: feature for feature in feature_sets("ar")}


@pytest.mark.parametrize(
    ("name", "label", "mnemonic"),
    [
        ("itbaq", "adhesion", "صضطظ"),
        ("istila", "elevation", "خص ضغط قظ"),
        ("idhlaq", "fluency", "فر من لب"),
        ("shidda", "plosive", "ءجد قط بكت"),
        ("jahr", "hams", "فحثه شخص سكت"),
        ("strength", "plosive", "ءجد قط بكت"),
        ("strength", "between", "لن عمر"),
        ("qalqala", "echoing", "قطب جد"),
        ("safir", "whistling", "صسز"),
        ("voicing", "voiceless", "فحثه شخص سكت قطء"),
    ],
)
def test_the_letters_have_their_classical_sifat(name, label, mnemonic):
    found = {letter for letter, phone in LETTERS.items() if SETS[name].class_of(phone) == label}
    assert found == set(mnemonic) - {" "}


def test_the_table_covers_our_phones_and_agrees_with_itself():
    rows = tomllib.loads((DATA / "ar.toml").read_text(encoding="utf-8"))["table"].values()
    own = {(row["phone"], row["pairs"]) for row in rows if not row.get("dialect")}
    assert len(table_symbols("ar")) == 50
    assert sorted(phone for phone, _ in own) == sorted(inventory("ar").phones)


def test_every_phone_has_a_place_and_a_strength():
    assert len(SETS["makhraj"].states.phones) == 17
    for name in ("makhraj", "strength"):
        assert set(SETS[name].members) == set(inventory("ar").phones)
    assert all(set(s.members) <= set(inventory("ar").phones) for s in SETS.values())


def test_a_language_without_a_file_uses_its_inventory():
    sets = {feature.name: feature for feature in feature_sets("en")}
    assert list(sets) == list(inventory("en").feature_values)
    assert [sets["place"].class_of(phone) for phone in "θi"] == ["dental", OTHER]
    assert {("θ", "s"), ("s", "θ")} <= set(near_pairs("en"))


def test_sets_are_chosen_by_name_or_group():
    assert chosen("ar", None).all()
    assert chosen("ar", "pairs, makhraj").sum() == 6
    with pytest.raises(tonguetip.Error, match="unknown feature set 'pairs'"):
        chosen("en", ["pairs"])


@pytest.mark.parametrize(
    ("labels", "options", "lang", "phones"),
    [
        ("TH_B IH1_I NG_E", {}, "en", "θ ɪ ŋ"),
        ("q aˤ j", {}, "ar", "q aˤ j"),
        ("j m-a S y", {}, "ar", "dʒ aː sˤ j"),
        ("j a", {"lang": "ar", "alphabet": "table"}, "ar", "dʒ a"),
    ],
)
def test_labels_are_read_in_one_alphabet(labels, options, lang, phones):
    expected = dict(zip(labels.split(), phones.split(), strict=True))
    assert read_labels(labels.split(), **options) == (lang, expected)


@pytest.mark.parametrize(
    ("labels", "cause"), [("s i t", "several languages"), ("TH IH hello", "English.*'hello'")]
)
def test_unclear_labels_are_refused(labels, cause):
    with pytest.raises(tonguetip.TextError, match=cause):
        read_labels(labels.split())


def test_silence_and_noise_are_no_phones():
    assert not any(map(is_phone, ["SIL", "sil_S", "<eps>", "spn", "+NSN+", " "]))
    assert all(map(is_phone, ["s", "S", "@", "-h"]))
