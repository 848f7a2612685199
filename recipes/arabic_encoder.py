"""Train the Arabic encoder: python recipes/arabic_encoder.py DATA WORK

Run recipes/english_encoder.py with the same folders first. A stopped run resumes. The result is
WORK/encoder-ar.onnx.

1. A flat-start GMM-HMM aligns the recitations. Those that fit their texts worst are left out.
2. The English encoder gets Arabic heads, and its upper layers learn those labels. Four reciters are
   few voices, so the lower layers keep what they learned from the English speakers.

The model after a short first run is kept as WORK/weak-ar.onnx. It shows the scorer what evidence
looks like for a voice that the encoder does not know.
"""

from pathlib import Path

import numpy as np
import torch
from arabic_data import read_recitations
from english_data import read_augmenter
from english_encoder import UNITS, average_folds
from stages import align, run, train_hmm

from tonguetip.acoustics.hmm import HmmModel
from tonguetip.acoustics.states import BLANK, SILENCE, States
from tonguetip.phonetics import inventory
from tonguetip.segments import SAMPLE_RATE
from tonguetip.training.batches import Variety
from tonguetip.training.encoder import fine_tune
from tonguetip.training.export import export_encoder
from tonguetip.training.labels import Labelled, Recording, label, tightened
from tonguetip.training.network import Network

# Learners recite faster than professionals, and many are women or children.
VARIETY = Variety(stretch=(-0.3, 0.25), high_voices=0.45, warp=1.3)
NEAREST = (
    "ʔ>h ħ>h x>h r>d rˤ>ɹ sˤ>s dˤ>d tˤ>t ðˤ>ð ʕ>ɑ ɣ>ɡ q>k lˤ>l mː>m nː>n w̃>w j̃>j "
    "a>æ aˤ>ʌ aː>æ aˤː>ɑ iː>i uː>u"
)
EPOCHS = 3
FROZEN_LAYERS = 1
SHORT_SECONDS = 7
MISFIT_FRAMES = 50
MISFIT_BELOW = -2.7


def fitting_label(recording: Recording, hmm: HmmModel) -> Labelled | None:
    """The labels, unless some half second is far from the likeliest states, as a repeat is."""
    heard = hmm.listen(recording.samples, "ar").log_likelihoods
    if not (found := label(recording, heard, hmm.states("ar"))):
        return None
    fit = np.convolve(heard[np.arange(len(heard)), found.states], np.ones(MISFIT_FRAMES), "valid")
    return tightened(found) if fit.min() / MISFIT_FRAMES > MISFIT_BELOW else None


def from_english(english: Network) -> Network:
    """The same network, in which each Arabic phone starts as the nearest English one."""
    ours, theirs = (States(inventory(lang).phones) for lang in ("ar", "en"))
    stand_ins = dict(pair.split(">") for pair in NEAREST.split())
    nearest = [stand_ins.get(phone, phone) for phone in ours.phones]
    rows = {
        "states": [SILENCE, *(column for phone in nearest for column in theirs.columns(phone))],
        "phones": [BLANK, *map(theirs.number, nearest)],
        "stress": [0],
    }
    network = Network(width=512, layers=4, units=UNITS, languages=("ar",))
    weights = {k: v for k, v in english.state_dict().items() if not k.startswith("heads.")}
    for name, value in english.heads["en"].state_dict().items():
        weights[f"heads.ar.{name}"] = value[rows[name.split(".")[0]]]
    network.load_state_dict(weights)
    for module in (network.conv1, network.conv2, network.layers[:FROZEN_LAYERS]):
        module.requires_grad_(False)
    return network


def train(network: Network, labels: list[Labelled], data: Path, path: Path, epochs: int) -> None:
    augmenter, checkpoint = read_augmenter(data), path.with_suffix(".safetensors")
    fine_tune(network, labels, VARIETY, augmenter, checkpoint, epochs=epochs, learning_rate=5e-4)
    export_encoder(network, {"ar": np.bincount(np.concatenate([x.states for x in labels]))}, path)


def main(data: Path, work: Path) -> None:
    torch.set_flush_denormal(True)
    recordings = read_recitations(data).training
    short = [r for r in recordings if len(r.samples) < SHORT_SECONDS * SAMPLE_RATE]
    hmm = train_hmm(short[::5], work / "hmm-ar.safetensors")
    labels = align(recordings, lambda r: fitting_label(r, hmm), work / "labels-ar.safetensors")
    network = from_english(average_folds(work))
    train(network, labels[::3], data, work / "weak-ar.onnx", 1)
    train(network, labels, data, work / "encoder-ar.onnx", EPOCHS)


if __name__ == "__main__":
    run(main, __doc__)
