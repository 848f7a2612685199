"""Scores and verdicts against the experts' scores in speechocean762."""

from collections.abc import Iterable, Iterator, Sequence

from tonguetip.evaluation.figures import Assess, Figure, correlation, share
from tonguetip.formats import ScoredUtterance, ScoredWord
from tonguetip.results import AssessedPhone, AssessedWord, Assessment
from tonguetip.segments import SAMPLE_RATE

_Judged = Sequence[tuple[ScoredUtterance, Assessment]]
_ADULT_AGE = 18
_RIGHT_FROM = 1.5
_WRONG_BELOW = 0.5
_SENTENCE_SCORES = {
    "total": "total",
    "accuracy": "accuracy",
    "fluency": "fluency",
    "prosody": "prosodic",
}


def learner_figures(utterances: Iterable[ScoredUtterance], assess: Assess) -> list[Figure]:
    """Each recording is assessed with the phones that the experts scored, and from its text alone.

    No recording is left out: a score that is missing, as after ``mismatch``, counts as 0.
    """
    fixed, plain = [], []
    for scored in utterances:
        audio = scored.utterance.read(rate=SAMPLE_RATE)
        text = " ".join(f"{word.text}{{{' '.join(word.phones)}}}" for word in scored.words)
        fixed.append((scored, assess(audio, text)))
        plain.append((scored, assess(audio, scored.utterance.text)))
    return [
        *_headline("", fixed),
        _sentence("sentence total, from the text alone", plain, "total"),
        *(_sentence(f"sentence {name}", fixed, name) for name in list(_SENTENCE_SCORES)[1:]),
        correlation("word score", [(w.score or 0, truth.total) for truth, w in _words(fixed)]),
        correlation(
            "word stress",
            [(w.stress.score if w.stress else 100, t.stress) for t, w in _words(plain)],
        ),
        share("recordings not ok, from the text alone", (r.status != "ok" for _, r in plain)),
        share(
            "words omitted, from the text alone", (w.status == "omitted" for _, w in _words(plain))
        ),
        *_verdicts(fixed),
        *_groups(fixed),
    ]


def _words(judged: _Judged) -> Iterator[tuple[ScoredWord, AssessedWord]]:
    for scored, result in judged:
        words = [word for word in result.words if word.status in ("spoken", "omitted")]
        yield from zip(scored.words, words, strict=True)


def _phones(judged: _Judged) -> Iterator[tuple[float, AssessedPhone]]:
    for truth, word in _words(judged):
        yield from zip(truth.phone_scores, word.phones, strict=True)


def _sentence(name: str, judged: _Judged, score: str) -> Figure:
    theirs = _SENTENCE_SCORES[score]
    return correlation(
        name, [(getattr(r.scores, score) or 0, getattr(s, theirs)) for s, r in judged]
    )


def _headline(group: str, judged: _Judged) -> Iterator[Figure]:
    yield correlation(f"{group}phone score", [(p.score or 0, t) for t, p in _phones(judged)])
    yield _sentence(f"{group}sentence total", judged, "total")


def _verdicts(judged: _Judged) -> Iterator[Figure]:
    phones = list(_phones(judged))
    right = [phone.verdict for truth, phone in phones if truth >= _RIGHT_FROM]
    wrong = [phone.verdict for truth, phone in phones if truth < _WRONG_BELOW]
    for kind, verdicts in (("right", right), ("wrong", wrong)):
        for verdict in ("reject", "accept"):
            yield share(
                f"phones {kind} to the experts: {verdict}ed", (v == verdict for v in verdicts)
            )
    rejected = [truth for truth, phone in phones if phone.verdict == "reject"]
    yield share(
        "rejected phones that were right to the experts", (t >= _RIGHT_FROM for t in rejected)
    )


def _groups(judged: _Judged) -> Iterator[Figure]:
    yield from _headline("children: ", [pair for pair in judged if pair[0].age < _ADULT_AGE])
    yield from _headline("adults: ", [pair for pair in judged if pair[0].age >= _ADULT_AGE])
    yield from _headline("female: ", [pair for pair in judged if pair[0].gender == "f"])
    yield from _headline("male: ", [pair for pair in judged if pair[0].gender == "m"])
