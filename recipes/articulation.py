"""Make the articulation models: python recipes/articulation.py DATA WORK

Run both encoders' recipes with the same folders first. The results, in WORK/articulation, belong in
src/tonguetip/models, and the neural hit ratios are measured with the encoders that lie there.

1. The Arabic encoder's recipe left a phone GMM-HMM and its alignments. A GMM-HMM for each feature
   set learns from a twentieth of them.
2. Phone hit ratios come from speech that no model learned from: other surahs by the training
   reciters, and LibriSpeech readers who were kept for development.
"""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from arabic_data import read_recitations
from english_data import DEVELOPMENT, read_speech
from stages import read_labels, run

from tonguetip.acoustics.forced import force
from tonguetip.acoustics.hmm import HmmModel, from_arrays, to_arrays
from tonguetip.acoustics.neural import NeuralModel
from tonguetip.articulation.learning import Aligned, train_feature_models, tune
from tonguetip.articulation.recognisers import GmmRecogniser, NeuralRecogniser
from tonguetip.articulation.system import phone_model_path, save_system
from tonguetip.audio.features import mfcc
from tonguetip.store import SHIPPED
from tonguetip.text import Prompt

COMPONENTS = 32
Tuning = Sequence[tuple[np.ndarray, Prompt]]


def make_gmms(source: Path, training: Sequence[Aligned], tuning: Tuning, out: Path) -> None:
    phones = single_precision(source)
    aligned = [
        (frames, forced.columns)
        for frames, prompt in ((mfcc(samples), prompt) for samples, prompt in tuning[::3])
        if (forced := force(prompt, phones.scores(frames), phones.phone_states))
    ]
    models = tuple(train_feature_models(phones.lang, training, aligned, components=COMPONENTS))
    logging.info("components: %s", [model.hmm.mixtures.weights.shape[1] for model in models])
    phones.save(phone_model_path(out, phones.lang))
    save_system(out, phones.lang, tune(GmmRecogniser(phones, models), tuning), models)


def single_precision(path: Path) -> HmmModel:
    model = HmmModel.load(path)
    arrays = {name: array.astype(np.float32) for name, array in to_arrays(model.hmm).items()}
    hmm = from_arrays(arrays, model.phone_states, path)
    return HmmModel(hmm, model.phone_states, model.lang, model.lexicon)


def tune_heads(lang: str, tuning: Tuning, out: Path) -> None:
    recogniser = NeuralRecogniser(lang, NeuralModel(SHIPPED / f"encoder-{lang}.onnx"))
    save_system(out, lang, tune(recogniser, tuning))


def main(data: Path, work: Path) -> None:
    out, recitations, speech = work / "articulation", read_recitations(data), read_speech(data)
    labelled = read_labels(recitations.training, work / "labels-ar.safetensors")[::20]
    training = [(mfcc(entry.recording.samples), entry.states) for entry in labelled]
    verses = [(r.samples, r.prompt) for r in recitations.tuning[::6]]
    make_gmms(work / "hmm-ar.safetensors", training, verses, out)
    tune_heads("ar", verses, out)
    readers = [r for r in speech.natives if speech.held_out[r.speaker] == DEVELOPMENT]
    tune_heads("en", [(r.samples, r.prompt) for r in readers[::4]], out)


if __name__ == "__main__":
    run(main, __doc__)
