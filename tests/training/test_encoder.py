from dataclasses import replace

import numpy as np
import pytest
import torch

from tonguetip.acoustics.neural import NeuralModel, encoder_input
from tonguetip.acoustics.states import SILENCE
from tonguetip.audio.features import log_mel
from tonguetip.training import encoder
from tonguetip.training.batches import IGNORED, Variety, make_batch, plan_epoch
from tonguetip.training.export import export_encoder
from tonguetip.training.labels import PHONE_LABEL, Labelled, Trust, doubted, tightened
from tonguetip.training.network import Network

VARIED = Variety(warp=1.0)


def small_network():
    torch.manual_seed(0)
    network = Network(width=64, layers=1, units=128, languages=("en",))
    network.dropout.p = 0
    return network


def rows(*phones):
    labels = np.zeros(len(phones), PHONE_LABEL)
    labels["number"], labels["trust"] = zip(*phones, strict=True)
    return labels


def test_the_ctc_gradient_is_right_with_sets_of_phones():
    torch.manual_seed(0)
    logits = torch.randn(1, 7, 4, dtype=torch.float64, requires_grad=True)
    phones = [rows((1, Trust.RIGHT), (2, Trust.UNSURE), (3, Trust.WRONG))]
    assert torch.autograd.gradcheck(lambda x: encoder.ctc_loss(x, phones), logits)


@pytest.mark.parametrize(
    ("trust", "fitting"), [(Trust.RIGHT, [1]), (Trust.UNSURE, [1, 2]), (Trust.WRONG, [2])]
)
def test_which_sounds_fit_a_label(trust, fitting):
    losses = {
        n: encoder.ctc_loss(10 * torch.eye(3)[None, [0, n, 0]], [rows((1, trust))]) for n in (1, 2)
    }
    assert [number for number, loss in losses.items() if loss < 0.01] == fitting


def test_augmentation_keeps_a_sound_where_its_label_says(augmenter):
    samples = np.zeros(16_000, np.float32)
    samples[8000:9600] = np.sin(np.arange(1600) * 0.4)
    for speed in np.linspace(0.85, 1.35, 100):
        changed, exact = augmenter.apply(samples, speed)
        onset = np.argmax(
            np.convolve(changed**2, np.ones(40))[:-39] > 0.2 * (changed**2).max() * 10
        )
        assert onset * exact == pytest.approx(8000, abs=240)


def test_frame_labels_and_phone_labels_agree_in_every_batch(labelled, augmenter, model):
    owners = model.states("en").owners
    for pieces in plan_epoch(list(labelled.values()) * 3, VARIED, augmenter.rng):
        batch = make_batch(pieces, VARIED, augmenter)
        assert batch.mel.shape[:2] == batch.states.shape
        for states, phones in zip(batch.states, batch.phones, strict=True):
            assert set(owners[states]) - {SILENCE} == set(phones["number"])


def test_a_learners_errors_are_not_taught(labelled, model, augmenter):
    learner = labelled["mispronounced"]
    marked = doubted(learner, model.listen(learner.recording.samples, "en"), model.states("en"))
    unsure = marked.phones["number"][marked.phones["trust"] == Trust.UNSURE]
    assert [model.states("en").phone(number) for number in unsure] == ["θ", "v"]
    plan = plan_epoch([marked], VARIED, augmenter.rng)
    taught = np.concatenate([make_batch(p, VARIED, augmenter).states.ravel() for p in plan])
    assert IGNORED in taught
    assert not set(taught) & set(model.states("en").columns("θ"))


def test_a_fading_tail_becomes_silence(labelled):
    samples = np.sin(np.arange(30 * 160), dtype=np.float32) * np.repeat([0, 1, 0.01], 1600)
    recording = replace(labelled["correct"].recording, samples=samples)
    phones = np.array([(10, 28, 0, 1, 0, -1, 0)], PHONE_LABEL)
    tight = tightened(Labelled(recording, np.repeat([0, 1, 2, 3, 0], [10, 3, 3, 12, 2]), phones))
    assert tight.phones[["start", "end"]].tolist() == [(10, 20)]
    assert tight.states.tolist() == np.repeat([0, 1, 2, 3, 0], [10, 3, 3, 4, 10]).tolist()


def test_training_resumes_where_it_stopped(labelled, augmenter, tmp_path, monkeypatch):
    def train(checkpoint):
        network = small_network()
        encoder.fine_tune(
            network,
            list(labelled.values()),
            VARIED,
            augmenter,
            checkpoint,
            epochs=1,
            learning_rate=0.1,
        )
        return network.conv1.weight

    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    whole, save = train(tmp_path / "whole"), encoder.save_checkpoint
    with monkeypatch.context() as patch:
        patch.setattr(encoder, "_CHECKPOINT_STEPS", 3)
        patch.setattr(encoder, "save_checkpoint", save_and_stop)
        with pytest.raises(KeyboardInterrupt):
            train(tmp_path / "stopped")
    assert not torch.equal(whole, small_network().conv1.weight)
    torch.testing.assert_close(train(tmp_path / "stopped"), whole)


def test_the_exported_model_follows_the_network_at_another_length(labelled, tmp_path):
    network, samples = small_network().eval(), labelled["correct"].recording.samples[4000:30_000]
    export_encoder(network, {"en": np.ones(124)}, tmp_path / "encoder.onnx")
    expected = network(torch.from_numpy(encoder_input(log_mel(samples)))[None])["en.phones"][0]
    found = NeuralModel(tmp_path / "encoder.onnx").listen(samples, "en").phones
    np.testing.assert_allclose(found, expected.log_softmax(-1).detach(), atol=0.15)
