"""Train the Arabic encoder: python recipes/arabic_encoder.py DATA WORK

Run recipes/english_encoder.py with the same folders first. A stopped run resumes. The result is
WORK/encoder-ar.onnx.

1. A flat-start GMM-HMM aligns the recitations. Those that fit their texts worst are left out.
2. The English encoder gets Arabic heads, learns those labels briefly, and aligns them again. It is
   kept as WORK/weak-ar.onnx, to show the scorer the evidence for a voice that is hard to hear.
3. The English encoder learns the new labels. Four reciters are few voices, so its lower layers are
   frozen, and it goes on hearing some of the English speakers.
"""

from pathlib import Path

import numpy as np
import torch
from arabic_data import read_recitations
from english_data import read_augmenter, read_speech
from english_encoder import UNITS, average_folds
from stages import align, read_labels, run, train_hmm

from tonguetip.acoustics.hmm import HmmModel
from tonguetip.acoustics.neural import NeuralModel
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
EPOCHS = 4
ENGLISH_EVERY = 6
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


def relabel(recording: Recording, model: NeuralModel) -> Labelled | None:
    heard = model.listen(recording.samples, "ar").log_likelihoods
    found = label(recording, heard, model.states("ar"))
    return found and tightened(found)


def from_english(english: Network) -> Network:
    """The same network with Arabic heads too, in which each phone starts as the nearest English."""
    ours, theirs = (States(inventory(lang).phones) for lang in ("ar", "en"))
    stand_ins = dict(pair.split(">") for pair in NEAREST.split())
    nearest = [stand_ins.get(phone, phone) for phone in ours.phones]
    rows = {
        "states": [SILENCE, *(column for phone in nearest for column in theirs.columns(phone))],
        "phones": [BLANK, *map(theirs.number, nearest)],
        "stress": [0],
    }
    network = Network(width=512, layers=4, units=UNITS, languages=("ar", "en"))
    weights = english.state_dict()
    for name, value in english.heads["en"].state_dict().items():
        weights[f"heads.ar.{name}"] = value[rows[name.split(".")[0]]]
    network.load_state_dict(weights)
    for module in (network.conv1, network.conv2, network.layers[:FROZEN_LAYERS]):
        module.requires_grad_(False)
    return network


def train(network: Network, labels: list[Labelled], data: Path, path: Path, epochs: int) -> None:
    augmenter, checkpoint = read_augmenter(data), path.with_suffix(".safetensors")
    fine_tune(network, labels, VARIETY, augmenter, checkpoint, epochs=epochs, learning_rate=5e-4)
    del network.heads["en"]
    states = np.concatenate([x.states for x in labels if x.recording.prompt.lang == "ar"])
    export_encoder(network, {"ar": np.bincount(states)}, path)


def main(data: Path, work: Path) -> None:
    torch.set_flush_denormal(True)
    recordings = read_recitations(data).training
    short = [r for r in recordings if len(r.samples) < SHORT_SECONDS * SAMPLE_RATE]
    hmm = train_hmm(short[::5], work / "hmm-ar.safetensors")
    first = align(recordings, lambda r: fitting_label(r, hmm), work / "labels-ar.safetensors")
    if not (work / "weak-ar.onnx").exists():
        train(from_english(average_folds(work)), first[::3], data, work / "weak-ar.onnx", 1)
    weak, fitting = NeuralModel(work / "weak-ar.onnx"), [x.recording for x in first]
    labels = align(fitting, lambda r: relabel(r, weak), work / "second-labels-ar.safetensors")
    speech = read_speech(data)
    english = read_labels(speech.natives + speech.learners, work / "second-labels.safetensors")
    labels += english[::ENGLISH_EVERY]
    train(from_english(average_folds(work)), labels, data, work / "encoder-ar.onnx", EPOCHS)


if __name__ == "__main__":
    run(main, __doc__)
