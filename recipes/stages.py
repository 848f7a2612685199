"""Stages that the encoders' recipes share. Each leaves a file, and is skipped when that exists."""

import argparse
import logging
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from tonguetip.acoustics import baum_welch
from tonguetip.acoustics.hmm import HmmModel
from tonguetip.acoustics.prompt_graph import PromptGraph
from tonguetip.acoustics.states import States
from tonguetip.audio.features import mfcc
from tonguetip.phonetics import inventory
from tonguetip.store import load_arrays, save_arrays
from tonguetip.training.labels import PHONE_LABEL, Labelled, Recording


def run(main: Callable[[Path, Path], None], description: str) -> None:
    """Call ``main`` with the folders DATA and WORK from the command line."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    options = parser.parse_args()
    show_progress()
    main(options.data, options.work)


def show_progress() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")


def train_hmm(recordings: Sequence[Recording], path: Path) -> HmmModel:
    if not path.exists():
        lang = recordings[0].prompt.lang
        states = States(inventory(lang).phones)
        examples = [
            baum_welch.Example(mfcc(r.samples), PromptGraph(r.prompt, states).graph)
            for r in recordings
        ]
        for done in baum_welch.train(examples, states.count, components=16):
            logging.info("GMM-HMM: log-likelihood %.2f per frame", done.log_likelihood)
        HmmModel(done.hmm, states, lang=lang, lexicon=None).save(path)
    return HmmModel.load(path)


def align(
    recordings: Sequence[Recording], labeller: Callable[[Recording], Labelled | None], path: Path
) -> list[Labelled]:
    if not path.exists():
        arrays = {}
        for recording in recordings:
            if found := labeller(recording):
                arrays[f"{recording.name}/states"] = found.states
                arrays[f"{recording.name}/phones"] = found.phones.view(np.int32)
        logging.info("%d of %d recordings fit their texts", len(arrays) // 2, len(recordings))
        save_arrays(path, "labels", {}, arrays)
    return read_labels(recordings, path)


def read_labels(recordings: Sequence[Recording], path: Path) -> list[Labelled]:
    arrays = load_arrays(path, "labels").arrays
    return [
        Labelled(r, arrays[f"{r.name}/states"], arrays[f"{r.name}/phones"].view(PHONE_LABEL))
        for r in recordings
        if f"{r.name}/states" in arrays
    ]
