"""Making a speaker profile from a few minutes of one voice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from tonguetip.acoustics.adaptation import Profile, adapted, mllr
from tonguetip.acoustics.forced import force
from tonguetip.acoustics.hmm import HmmModel
from tonguetip.acoustics.mixtures import Mixtures
from tonguetip.articulation.sets import feature_sets
from tonguetip.articulation.system import available_heads, load_gmms, phone_model_path
from tonguetip.errors import CorpusError, ModelError
from tonguetip.formats import Utterance, read_corpus
from tonguetip.formats.plaintext import is_folder
from tonguetip.phonetics import inventory
from tonguetip.segments import seconds
from tonguetip.tasks.destination import check_destinations, corpus_files
from tonguetip.tasks.hmm import MISFIT, LeftOut, Transcribed, prepared
from tonguetip.tasks.loading import Location, load_lexicon, model_path
from tonguetip.tasks.progress import Progress, reported
from tonguetip.text import main_language


@dataclass(frozen=True)
class Adaptation:
    """What a profile was made from.

    Attributes:
        utterances: how many were used.
        duration: their total length in seconds.
        before, after: their log-likelihood per frame, by the phone model and by its adapted form.
        speakers: the speakers that the corpus names. A profile suits one voice.
        left_out: all the other utterances.
    """

    utterances: int
    duration: float
    before: float
    after: float
    speakers: tuple[str, ...]
    left_out: tuple[LeftOut, ...]


@dataclass(frozen=True)
class _Models:
    """A phone model, and other Gaussians with the state that each phone state is to them."""

    path: Path
    phones: HmmModel
    others: Sequence[tuple[Mixtures, np.ndarray]] = ()


@dataclass(frozen=True)
class _Aligned:
    """The (frames, dims) features and (frames,) states of all the entries that have a path."""

    features: np.ndarray
    states: np.ndarray
    misfits: list[LeftOut]


def adapt(
    corpus: Location,
    output: Location,
    *,
    model: Location | None = None,
    lang: str | None = None,
    lexicon: Location | None = None,
    progress: Progress | None = None,
) -> Adaptation:
    """Fit GMM-HMMs to one voice by MLLR and MAP, and write a profile for ``speaker=output``.

    Args:
        corpus: one speaker's correct readings, of up to 60 s each, with their texts.
        output: the profile to write.
        model: a GMM-HMM from `train_hmm`, or a folder of models; by default the shipped phone and
            feature GMM-HMMs.
        lang: the language's code; by default that of the model, or of the texts' script.
        lexicon: a file of pronunciations that replace the model's.
        progress: called with a stage's name, the steps done and their total.

    Raises:
        tonguetip.Error: for bad input, and if no utterance can be used.
    """
    utterances = read_corpus(corpus)
    models = _models(model_path(model), lang, utterances)
    inputs = chain(corpus_files(Path(corpus), utterances), [lexicon, models.path])
    check_destinations([Path(output)], chain(inputs, models.path.parent.glob("articulation-*")))
    phones, words = models.phones, load_lexicon(lexicon)
    entries = [
        prepared(u, lambda text: phones.read(text, lang=lang, lexicon=words), phones.phone_states)
        for u in reported(utterances, "read", len(utterances), progress)
    ]
    first = _aligned(entries, phones)
    own = phones.hmm.mixtures
    moved = mllr(own, own.statistics(first.features, first.states))
    speech = _aligned(entries, phones.with_mixtures(moved))
    pairs = list(reported(_adapted(models, speech), "adapt", 1 + len(models.others), progress))
    Profile.between(models.path.name, pairs).save(Path(output))
    return Adaptation(
        len(entries) - len(speech.misfits),
        seconds(len(speech.states)),
        _log_likelihood(own, first),
        _log_likelihood(pairs[0][1], speech),
        tuple(dict.fromkeys(u.speaker for u in utterances if u.speaker)),
        tuple(speech.misfits),
    )


def _models(path: Path, lang: str | None, utterances: Sequence[Utterance]) -> _Models:
    if not is_folder(path):
        phones = HmmModel.load(path)
        phones.states(lang or phones.lang)
        return _Models(path, phones)
    lang = lang or main_language(utterance.text for utterance in utterances)
    if "gmm" not in available_heads(path, lang):
        raise ModelError(
            f"only GMM-HMMs can be adapted, and {path} has none for {inventory(lang).name}: "
            "make one with `tonguetip train hmm`, and give it as the model"
        )
    gmms, _ = load_gmms(path, lang)
    sets = zip(gmms.features, feature_sets(lang), strict=True)
    others = [(model.hmm.mixtures, feature.columns) for model, feature in sets]
    return _Models(phone_model_path(path, lang), gmms.phones, others)


def _aligned(entries: Sequence[Transcribed | LeftOut], model: HmmModel) -> _Aligned:
    features, states, misfits = [], [], []
    for entry in entries:
        if isinstance(entry, LeftOut):
            misfits.append(entry)
        elif path := force(entry.prompt, model.scores(entry.example.features), model.phone_states):
            features.append(entry.example.features)
            states.append(path.columns)
        else:
            misfits.append(LeftOut(entry.name, MISFIT))
    if not features:
        raise CorpusError(f"no utterance can be used; {misfits[0].name}: {misfits[0].cause}")
    return _Aligned(np.concatenate(features), np.concatenate(states), misfits)


def _adapted(models: _Models, speech: _Aligned) -> Iterator[tuple[Mixtures, Mixtures]]:
    own = (models.phones.hmm.mixtures, np.arange(models.phones.phone_states.count))
    for mixtures, columns in (own, *models.others):
        yield mixtures, adapted(mixtures, speech.features, columns[speech.states])


def _log_likelihood(mixtures: Mixtures, speech: _Aligned) -> float:
    scores = mixtures.log_likelihoods(speech.features)
    return float(scores[np.arange(len(scores)), speech.states].mean())
