"""Findings on the rules of recitation, and what they do to verdicts and scores."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from tonguetip.assessment.lengths import Length, lengths, uneven
from tonguetip.assessment.reading import Attempt
from tonguetip.assessment.recital import Recited, recital
from tonguetip.phonetics import inventory
from tonguetip.phonetics.rules import Rule, Rulebook, rulebook
from tonguetip.results import AssessedPhone, AssessedWord, Assessment, Fault, RuleFinding, Verdict
from tonguetip.text import Prompt

_BY_GRAVITY: tuple[Verdict, ...] = ("accept", "repeat", "reject")
_MOST_SCORE = {"major": 20, "minor": 40}
_MOST_SCORE_IN_DOUBT = 70
_CONFIDENCE = {"repeat": 0.5, "reject": 0.8}
_WORD_SHARE = 0.5  # of the points that a rejected phone loses


def with_findings(result: Assessment, attempts: Sequence[Attempt], prompt: Prompt) -> Assessment:
    """The result with its rules judged, if its language has any. Each word has its attempt."""
    if not (book := rulebook(prompt.lang)):
        return result
    row = list(recital(attempts, result.words, prompt, book))
    measured = lengths(row, inventory(prompt.lang), result.duration)
    odd = uneven(row, measured)
    phones = (
        _with_rules(recited.phone, tuple(_findings(recited, measured.get(at), odd.get(at), book)))
        for at, recited in enumerate(row)
    )
    words = tuple(
        _with_phones(word, tuple(islice(phones, len(word.phones)))) if attempt.is_judged else word
        for attempt, word in zip(attempts, result.words, strict=True)
    )
    return _with_words(result, words)


def _findings(
    recited: Recited, length: Length | None, odd: Verdict | None, book: Rulebook
) -> Iterator[RuleFinding]:
    """A sound that was wrong is put down to one rule; it leaves the others in doubt."""
    phone = recited.phone
    said = phone.verdict or "repeat"
    broken = _broken_rule(recited, book) if said != "accept" else None
    for rule in dict.fromkeys(filter(None, (*recited.rules, broken))):
        own = length if length and length.rule is rule else None
        if own and own.fault and (own.verdict == "reject" or rule is not broken):
            yield _finding(recited, rule, own.verdict, own.fault, own)
        elif rule is broken:
            yield _finding(recited, rule, said, "sound", own)
        elif rule.silence and not recited.stopped:  # so brief a break can be missed
            yield _finding(recited, rule, "repeat", "short")
        else:
            yield _finding(recited, rule, "accept" if said == "accept" else "repeat", None, own)
    if odd:
        yield _finding(recited, book.uneven, odd, "uneven")


def _broken_rule(recited: Recited, book: Rulebook) -> Rule | None:
    rules = (*recited.rules, *(rule for rule in book.rules.values() if rule.general))
    phone = recited.phone
    return next((rule for rule in rules if rule.is_broken_by(phone.phone, phone.heard)), None)


def _finding(
    recited: Recited, rule: Rule, said: Verdict, fault: Fault | None, length: Length | None = None
) -> RuleFinding:
    letters = recited.sound.mark.letters if recited.sound.mark else None
    counts, allowed = length.counts if length else None, rule.counts if rule.scale else None
    found = RuleFinding(rule.name, rule.title, rule.title_ar, said, letters, counts, allowed, fault)
    if not fault:
        return found
    severity = "minor" if fault == "long" else rule.severity  # no letter is lost by it
    return replace(found, severity=severity, advice=rule.advice, advice_ar=rule.advice_ar)


def _with_rules(phone: AssessedPhone, rules: tuple[RuleFinding, ...]) -> AssessedPhone:
    """A finding can make the phone's verdict worse, never better."""
    if not rules:
        return phone
    phone = replace(phone, rules=rules)
    worst = max(rules, key=lambda rule: _BY_GRAVITY.index(rule.verdict))
    if _BY_GRAVITY.index(worst.verdict) <= _BY_GRAVITY.index(phone.verdict or "repeat"):
        return phone
    phone = replace(phone, verdict=worst.verdict, confidence=_CONFIDENCE[worst.verdict])
    if worst.verdict == "repeat":
        return replace(phone, score=min(phone.score or 0, _MOST_SCORE_IN_DOUBT))
    score = min(phone.score or 0, _MOST_SCORE[worst.severity or "minor"])
    return replace(phone, score=score, advice=worst.advice, advice_ar=worst.advice_ar)


def _with_phones(word: AssessedWord, phones: tuple[AssessedPhone, ...]) -> AssessedWord:
    """A doubt costs the word nothing."""
    pairs = (pair for pair in zip(word.phones, phones, strict=True) if pair[1].verdict == "reject")
    lost = sum((before.score or 0) - (after.score or 0) for before, after in pairs)
    return replace(word, phones=phones, score=_less(word.score, _WORD_SHARE * lost))


def _with_words(result: Assessment, words: tuple[AssessedWord, ...]) -> Assessment:
    """The accuracy and the total lose what the words lost on average, and at least a point."""
    pairs = zip(result.words, words, strict=True)
    losses = [(old.score or 0) - (new.score or 0) for old, new in pairs if old.score is not None]
    lost = max(sum(losses) / len(losses), 1) if any(losses) else 0
    total, accuracy = (
        _less(score, lost) for score in (result.scores.total, result.scores.accuracy)
    )
    return replace(
        result, words=words, scores=replace(result.scores, total=total, accuracy=accuracy)
    )


def _less(score: int | None, points: float) -> int | None:
    return None if score is None else max(round(score - points), 0)
