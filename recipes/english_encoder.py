"""Train the English encoder: python recipes/english_encoder.py DATA WORK

DATA holds the corpora that docs/models.md lists. Each stage leaves its result in WORK and is
skipped when that exists, so a stopped run resumes. The result is WORK/encoder-en.onnx.

1. A flat-start GMM-HMM aligns the native speech.
2. Whisper's encoder learns those labels.
3. It aligns all the speech, and is pruned.
4. Two copies go on, each with half of the learners. The scorer is fitted to what each copy makes
   of the half that it never heard.
5. The default model is the mean of the two copies' weights.
"""

import multiprocessing
from pathlib import Path

import numpy as np
import torch
from english_data import FOLDS, Speech, read_augmenter, read_speech
from stages import align, read_labels, run, show_progress, train_hmm

from tonguetip.acoustics.neural import NeuralModel
from tonguetip.acoustics.states import States
from tonguetip.phonetics import inventory
from tonguetip.training.batches import Variety, make_batch, plan_epoch
from tonguetip.training.checkpoint import load_checkpoint, save_checkpoint
from tonguetip.training.encoder import fine_tune
from tonguetip.training.export import export_encoder
from tonguetip.training.labels import Labelled, Recording, doubted, label, tightened
from tonguetip.training.network import Network, from_whisper
from tonguetip.training.pruning import prune

STATES = States(inventory("en").phones)
VARIETY = Variety()
NATIVE_EPOCHS = 3
FOLD_EPOCHS = 4
LEARNER_REPEATS = 2
UNITS = 768
PRUNING_BATCHES = 12


def new_network(checkpoint: Path) -> Network:
    torch.manual_seed(0)
    network = from_whisper("openai/whisper-base", layers=4, languages=("en",))
    load_checkpoint(checkpoint, network)
    return network


def pruned_network(checkpoint: Path) -> Network:
    network = Network(width=512, layers=4, units=UNITS, languages=("en",))
    load_checkpoint(checkpoint, network)
    return network


def export(network: Network, labels: list[Labelled], path: Path) -> None:
    counts = np.bincount(np.concatenate([x.states for x in labels]), minlength=STATES.count)
    export_encoder(network, {"en": counts}, path)


def train_natives(speech: Speech, data: Path, work: Path) -> None:
    if (work / "natives.onnx").exists():
        return
    sample = speech.for_encoders(speech.natives[::3] + speech.learners[::2])
    hmm, checkpoint = train_hmm(sample, work / "hmm.safetensors"), work / "natives.safetensors"
    natives = align(
        speech.for_encoders(speech.natives),
        lambda r: label(r, hmm.listen(r.samples, "en").log_likelihoods, STATES),
        work / "first-labels.safetensors",
    )
    network = new_network(checkpoint)
    settings = {"epochs": NATIVE_EPOCHS, "learning_rate": 5e-4, "final_share": 0.4}
    fine_tune(network, natives, VARIETY, read_augmenter(data), checkpoint, **settings)
    export(network, natives, work / "natives.onnx")


def relabel(recording: Recording, native_ear: NeuralModel) -> Labelled | None:
    encoded = native_ear.listen(recording.samples, "en")
    if not (found := label(recording, encoded.log_likelihoods, STATES)):
        return None
    return doubted(tightened(found), encoded, STATES) if recording.scores else tightened(found)


def prune_natives(labels: list[Labelled], data: Path, work: Path) -> None:
    if (work / "pruned.safetensors").exists():
        return
    network, augmenter = new_network(work / "natives.safetensors"), read_augmenter(data)
    sample = plan_epoch(labels, VARIETY, augmenter.rng)[:PRUNING_BATCHES]
    prune(network, [torch.from_numpy(make_batch(p, VARIETY, augmenter).mel) for p in sample], UNITS)
    save_checkpoint(work / "pruned.safetensors", network)


def train_fold(fold: int, data: Path, work: Path, threads: int) -> None:
    show_progress()
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    speech = read_speech(data)
    labels = read_labels(speech.natives + speech.learners, work / "second-labels.safetensors")
    heard = [
        labelled
        for labelled in labels
        if speech.held_out[labelled.recording.speaker] != fold
        for _ in range(LEARNER_REPEATS if labelled.recording.scores else 1)
    ]
    network = pruned_network(work / "pruned.safetensors")
    settings = {"epochs": FOLD_EPOCHS, "learning_rate": 3e-4, "seed": 1 + fold}
    fine_tune(
        network, heard, VARIETY, read_augmenter(data), work / f"fold{fold}.safetensors", **settings
    )
    export(network, labels, work / f"fold{fold}.onnx")


def average_folds(work: Path) -> Network:
    first, second = (pruned_network(work / f"fold{fold}.safetensors") for fold in FOLDS)
    theirs = second.state_dict()
    first.load_state_dict({k: (ours + theirs[k]) / 2 for k, ours in first.state_dict().items()})
    return first


def main(data: Path, work: Path) -> None:
    speech = read_speech(data)
    train_natives(speech, data, work)
    native_ear = NeuralModel(work / "natives.onnx")
    labels = align(
        speech.for_encoders(speech.natives + speech.learners),
        lambda recording: relabel(recording, native_ear),
        work / "second-labels.safetensors",
    )
    prune_natives(labels, data, work)
    threads = max(1, torch.get_num_threads() // len(FOLDS))
    with multiprocessing.get_context("spawn").Pool(len(FOLDS)) as pool:
        pool.starmap(train_fold, [(fold, data, work, threads) for fold in FOLDS])
    export(average_folds(work), labels, work / "encoder-en.onnx")


if __name__ == "__main__":
    run(main, __doc__)
