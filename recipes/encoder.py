"""Train the default acoustic model: python recipes/encoder.py DATA WORK

DATA holds the corpora that docs/models.md lists. Each stage leaves its result in WORK and is
skipped when that exists, so a stopped run resumes. The result is WORK/encoder.onnx.

1. A flat-start GMM-HMM aligns all the speech.
2. Whisper's encoder learns those labels on the native speech.
3. It aligns the speech again, and is pruned.
4. Two copies go on, each with half of the learners. The scorer is fitted to what each copy makes
   of the half that it never heard.
5. The default model is the mean of the two copies' weights.
"""

import argparse
import logging
import multiprocessing
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from english_data import DEVELOPMENT, FOLDS, Speech, read_augmenter, read_speech

from tonguetip.acoustics import baum_welch
from tonguetip.acoustics.hmm import HmmModel
from tonguetip.acoustics.neural import NeuralModel
from tonguetip.acoustics.prompt_graph import PromptGraph
from tonguetip.acoustics.states import States
from tonguetip.audio.features import mfcc
from tonguetip.phonetics import inventory
from tonguetip.store import load_arrays, save_arrays
from tonguetip.training.batches import make_batch, plan_epoch
from tonguetip.training.checkpoint import load_checkpoint, save_checkpoint
from tonguetip.training.encoder import fine_tune
from tonguetip.training.export import export_encoder
from tonguetip.training.labels import PHONE_LABEL, Labelled, Recording, doubted, label, tightened
from tonguetip.training.network import Network, from_whisper
from tonguetip.training.pruning import prune

STATES = States(inventory("en").phones)
NATIVE_EPOCHS = 3
FOLD_EPOCHS = 6
LEARNER_REPEATS = 2
UNITS = 768
PRUNING_BATCHES = 12


def train_hmm(speech: Speech, path: Path) -> HmmModel:
    if not path.exists():
        recordings = [r for r in speech.natives[::3] + speech.learners[::2] if _trains(speech, r)]
        examples = [
            baum_welch.Example(mfcc(r.samples), PromptGraph(r.prompt, STATES).graph)
            for r in recordings
        ]
        for done in baum_welch.train(examples, STATES.count, components=16):
            logging.info("GMM-HMM: log-likelihood %.2f per frame", done.log_likelihood)
        HmmModel(done.hmm, STATES, lang="en", lexicon=None).save(path)
    return HmmModel.load(path)


def align(speech: Speech, labeller: Callable[[Recording], Labelled | None], path: Path) -> None:
    if path.exists():
        return
    arrays = {}
    for recording in (r for r in speech.natives + speech.learners if _trains(speech, r)):
        if found := labeller(recording):
            arrays[f"{recording.name}/states"] = found.states
            arrays[f"{recording.name}/phones"] = found.phones.view(np.int32)
        else:
            logging.warning("%s is too short for its text", recording.name)
    save_arrays(path, "labels", {}, arrays)


def read_labels(speech: Speech, path: Path) -> list[Labelled]:
    arrays = load_arrays(path, "labels").arrays
    return [
        Labelled(r, arrays[f"{r.name}/states"], arrays[f"{r.name}/phones"].view(PHONE_LABEL))
        for r in speech.natives + speech.learners
        if f"{r.name}/states" in arrays
    ]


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
    hmm = train_hmm(speech, work / "hmm.safetensors")
    path, checkpoint = work / "first-labels.safetensors", work / "natives.safetensors"
    align(speech, lambda r: label(r, hmm.listen(r.samples, "en").log_likelihoods, STATES), path)
    natives = [x for x in read_labels(speech, path) if x.recording.scores is None]
    network = new_network(checkpoint)
    settings = {"epochs": NATIVE_EPOCHS, "learning_rate": 5e-4, "final_share": 0.4}
    fine_tune(network, natives, read_augmenter(data), checkpoint, **settings)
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
    sample = plan_epoch(labels, augmenter.rng)[:PRUNING_BATCHES]
    prune(network, [torch.from_numpy(make_batch(p, augmenter).mel) for p in sample], UNITS)
    save_checkpoint(work / "pruned.safetensors", network)


def train_fold(fold: int, data: Path, work: Path, threads: int) -> None:
    _show_progress()
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    speech = read_speech(data)
    labels = read_labels(speech, work / "second-labels.safetensors")
    heard = [
        labelled
        for labelled in labels
        if speech.held_out[labelled.recording.speaker] != fold
        for _ in range(LEARNER_REPEATS if labelled.recording.scores else 1)
    ]
    network = pruned_network(work / "pruned.safetensors")
    settings = {"epochs": FOLD_EPOCHS, "learning_rate": 3e-4, "seed": 1 + fold}
    fine_tune(network, heard, read_augmenter(data), work / f"fold{fold}.safetensors", **settings)
    export(network, labels, work / f"fold{fold}.onnx")


def average_folds(work: Path) -> Network:
    first, second = (pruned_network(work / f"fold{fold}.safetensors") for fold in FOLDS)
    theirs = second.state_dict()
    first.load_state_dict({k: (ours + theirs[k]) / 2 for k, ours in first.state_dict().items()})
    return first


def main(data: Path, work: Path) -> None:
    _show_progress()
    speech = read_speech(data)
    train_natives(speech, data, work)
    native_ear = NeuralModel(work / "natives.onnx")
    align(speech, lambda r: relabel(r, native_ear), work / "second-labels.safetensors")
    labels = read_labels(speech, work / "second-labels.safetensors")
    prune_natives(labels, data, work)
    threads = max(1, torch.get_num_threads() // len(FOLDS))
    with multiprocessing.get_context("spawn").Pool(len(FOLDS)) as pool:
        pool.starmap(train_fold, [(fold, data, work, threads) for fold in FOLDS])
    export(average_folds(work), labels, work / "encoder.onnx")


def _trains(speech: Speech, recording: Recording) -> bool:
    return speech.held_out[recording.speaker] != DEVELOPMENT


def _show_progress() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    main(**vars(parser.parse_args()))
