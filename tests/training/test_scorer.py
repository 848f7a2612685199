import numpy as np
import pytest

from tonguetip.assessment.reading import follow
from tonguetip.assessment.scorer import Scorer
from tonguetip.audio.pitch import pitch
from tonguetip.formats import ScoredWord
from tonguetip.training import scripts
from tonguetip.training.export import export_scorer
from tonguetip.training.learners import as_spoken
from tonguetip.training.lessons import lessons
from tonguetip.training.scorer import Weights, fit_scorer, stack
from tonguetip.training.scorer_network import Committee


@pytest.fixture(scope="module")
def taught(model, labelled):
    rng, states, made = np.random.default_rng(0), model.states("en"), []
    for name in ("correct", "liquids", "vowels"):
        recording = labelled[name].recording
        encoded, f0 = model.listen(recording.samples, "en"), pitch(recording.samples)
        plain = scripts.native_script(
            follow(recording.prompt, encoded.log_likelihoods, states), recording.prompt
        )
        for _ in range(40):
            made += lessons(scripts.with_errors(plain, rng), "voice", encoded, f0, states)
    return made


def test_the_corpus_vowel_that_stands_for_three_is_resolved():
    def spoken(text, phones):
        return as_spoken(ScoredWord(text, tuple(phones.split()), (), 10, 10, 10)).phones

    assert spoken("NOT", "N AH0 T") == ("n", "ɑ", "t")
    assert spoken("ONE", "W AH0 N") == ("w", "ʌ", "n")
    assert spoken("BETTER", "B EH1 T AH0") == ("b", "ɛ", "t", "ə")


def test_only_planted_errors_are_emphasised(taught):
    batch = stack(taught[:20], lambda _: Weights(planted_wrong=9.0))
    emphasised = (batch.emphasis != 1).any(dim=2)
    assert emphasised.any()
    assert (emphasised == (batch.phones[..., 1] == 1)).all()


def test_a_scorer_learns_planted_errors_and_survives_export(taught, tmp_path):
    committee = Committee([fit_scorer(taught[::2], lambda _: Weights(), epochs=60, seed=0)])
    export_scorer(committee, taught[0], tmp_path / "scorer.onnx")
    scorer, unseen = Scorer(tmp_path / "scorer.onnx"), taught[1::2]

    opinions = [scorer.judge(lesson.evidence).wrong for lesson in unseen]
    wrong, truth = np.concatenate(opinions), np.concatenate([x.phones[:, 1] for x in unseen])
    assert wrong[truth == 1].mean() > 0.7
    assert wrong[truth == 0].mean() < 0.05
    for padded, alone in zip(committee(*stack(unseen).inputs)[0].detach(), opinions, strict=True):
        np.testing.assert_allclose(padded[: len(alone), 1], alone, atol=1e-4)
