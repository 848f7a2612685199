"""Train the Arabic encoder: python recipes/arabic_encoder.py DATA WORK

Run recipes/english_encoder.py with the same folders first. A stopped run resumes. The result is
WORK/encoder-ar.onnx.

1. A flat-start GMM-HMM aligns the recitations. Those that fit their texts worst are left out.
2. The English encoder, frozen, gets Arabic heads. This weak model later shows the scorer what
   evidence looks like for a voice that the encoder does not know.
3. Its upper layers learn the labels too. Four reciters are few voices, so the lower layers keep
   what they learned from the English speakers.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from arabic_data import read_recitations
from english_data import read_augmenter
from english_encoder import UNITS, average_folds
from stages import align, run, train_hmm

from tonguetip.acoustics.hmm import HmmModel
from tonguetip.segments import SAMPLE_RATE
from tonguetip.training.batches import Variety
from tonguetip.training.encoder import fine_tune
from tonguetip.training.export import export_encoder
from tonguetip.training.labels import Labelled, Recording, label, tightened
from tonguetip.training.network import Network

# Learners recite faster than professionals, and many are women or children.
VARIETY = Variety(stretch=(-0.3, 0.25), high_voices=0.45, warp=1.3)
SHORT_SECONDS = 7
MISFIT_FRAMES = 50
MISFIT_BELOW = -2.7


class Stage(NamedTuple):
    frozen_layers: int
    every: int
    epochs: int
    learning_rate: float


HEADS = Stage(frozen_layers=4, every=4, epochs=1, learning_rate=2e-3)
LAYERS = Stage(frozen_layers=1, every=1, epochs=3, learning_rate=4e-4)


def fitting_label(recording: Recording, hmm: HmmModel) -> Labelled | None:
    """The labels, unless some half second is far from the likeliest states, as a repeat is."""
    heard = hmm.listen(recording.samples, "ar").log_likelihoods
    if not (found := label(recording, heard, hmm.states("ar"))):
        return None
    fit = np.convolve(heard[np.arange(len(heard)), found.states], np.ones(MISFIT_FRAMES), "valid")
    return tightened(found) if fit.min() / MISFIT_FRAMES > MISFIT_BELOW else None


def from_english(english: Network) -> Network:
    torch.manual_seed(0)
    network = Network(width=512, layers=4, units=UNITS, languages=("ar",))
    network.load_state_dict(english.state_dict(), strict=False)
    return network


def train(network: Network, labels: list[Labelled], data: Path, path: Path, stage: Stage) -> None:
    network.requires_grad_(True)
    for module in (network.conv1, network.conv2, network.layers[: stage.frozen_layers]):
        module.requires_grad_(False)
    settings = {"epochs": stage.epochs, "learning_rate": stage.learning_rate}
    checkpoint, heard = path.with_suffix(".safetensors"), labels[:: stage.every]
    fine_tune(network, heard, VARIETY, read_augmenter(data), checkpoint, **settings)
    export_encoder(network, {"ar": np.bincount(np.concatenate([x.states for x in labels]))}, path)


def main(data: Path, work: Path) -> None:
    torch.set_flush_denormal(True)
    recordings = read_recitations(data).training
    short = [r for r in recordings if len(r.samples) < SHORT_SECONDS * SAMPLE_RATE]
    hmm = train_hmm(short[::5], work / "hmm-ar.safetensors")
    labels = align(recordings, lambda r: fitting_label(r, hmm), work / "labels-ar.safetensors")
    network = from_english(average_folds(work))
    train(network, labels, data, work / "weak-ar.onnx", HEADS)
    train(network, labels, data, work / "encoder-ar.onnx", LAYERS)


if __name__ == "__main__":
    run(main, __doc__)
