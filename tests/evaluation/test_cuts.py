import numpy as np

from tonguetip.audio import Audio, write_audio
from tonguetip.evaluation.cuts import cut_figures, halved
from tonguetip.formats import Utterance
from tonguetip.results import AssessedPhone, AssessedWord, Assessment, RuleFinding

RATE = 16_000


def test_the_middle_half_goes():
    ramp = Audio(np.arange(RATE, dtype=np.float32), RATE)
    cut = halved(ramp, 0.2, 0.6).samples
    assert (len(cut), cut[4799], cut[4960]) == (0.8 * RATE, 4799, 8160)
    assert len(halved(ramp, 0.99, 1).samples) == RATE - 80


def test_a_cut_is_found_if_its_phone_is_rejected(tmp_path):
    def assess(audio, _text):
        verdict, fault = ("accept", None) if audio.duration == 1 else ("reject", "short")
        rule = RuleFinding("ghunna", "ghunna", "", verdict, allowed=(2, 2), fault=fault)
        phone = AssessedPhone("nː", 0.2, audio.duration - 0.4, verdict=verdict, rules=(rule,))
        return Assessment("ok", "ar", 1, (AssessedWord("", "spoken", 0, 1, (phone,)),))

    write_audio(tmp_path / "a.wav", Audio(np.zeros(RATE, np.float32), RATE))
    figures = {
        f.name: f.value for f in cut_figures([Utterance("a", tmp_path / "a.wav", "")], assess)
    }
    assert figures["a madd or ghunna cut to half: found"] == 100
    assert figures["cut to half and found: ghunna"] == 100
    assert figures["uncut phones rejected for their length"] == 0
