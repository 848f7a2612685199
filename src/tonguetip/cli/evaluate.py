"""The ``evaluate`` commands."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

import tonguetip
from tonguetip.cli.articulation import articulation
from tonguetip.cli.options import JsonOption, ModelOption
from tonguetip.cli.terminal import NOT_JUDGED, progress_display, show, tell
from tonguetip.errors import CorpusError

if TYPE_CHECKING:
    from tonguetip.evaluation.figures import Figure
    from tonguetip.formats import Utterance

app = typer.Typer(help="Measure a model on a labelled corpus.")
app.command()(articulation)

_Item = TypeVar("_Item")
_Corpus = Annotated[Path, typer.Argument(metavar="CORPUS")]


@app.command()
def learners(
    corpus: _Corpus,
    split: Annotated[str, typer.Option(metavar="NAME", help="train or test.")] = "test",
    model: ModelOption = None,
    json: JsonOption = False,
) -> None:
    """Compare scores and verdicts with the experts' in speechocean762."""
    from tonguetip.evaluation.learners import learner_figures
    from tonguetip.formats import read_speechocean

    utterances = read_speechocean(corpus, split)
    _show(learner_figures(_counted(utterances), partial(tonguetip.assess, model=model)), json)


@app.command()
def natives(corpus: _Corpus, model: ModelOption = None, json: JsonOption = False) -> None:
    """Judge correct readings, as they are and with errors planted in their texts."""
    from tonguetip.evaluation.natives import native_figures
    from tonguetip.formats import read_corpus

    entries = read_corpus(corpus)
    usable = _usable(entries, entries)
    _show(native_figures(_counted(usable), partial(tonguetip.assess, model=model)), json)
    raise typer.Exit(NOT_JUDGED if len(usable) < len(entries) else 0)


@app.command()
def recitations(corpus: _Corpus, model: ModelOption = None, json: JsonOption = False) -> None:
    """Judge correct recitations, as they are, with letters swapped and with madds cut short."""
    from tonguetip.evaluation.cuts import cut_figures
    from tonguetip.evaluation.recitations import recitation_figures
    from tonguetip.formats import read_corpus
    from tonguetip.tasks.loading import load_listener

    entries = read_corpus(corpus)
    usable, assess = _usable(entries, entries), partial(tonguetip.assess, lang="ar", model=model)
    figures = recitation_figures(_counted(usable), assess, load_listener(model).model)
    _show(figures + cut_figures(_counted(usable), assess), json)
    raise typer.Exit(NOT_JUDGED if len(usable) < len(entries) else 0)


@app.command()
def boundaries(corpus: _Corpus, model: ModelOption = None, json: JsonOption = False) -> None:
    """Compare word and phone boundaries with those in TIMIT."""
    from tonguetip.evaluation.boundaries import boundary_figures
    from tonguetip.formats import read_timit

    entries = read_timit(corpus)
    usable = _usable(entries, [entry.utterance for entry in entries])
    _show(boundary_figures(_counted(usable), partial(tonguetip.align, model=model)), json)
    raise typer.Exit(NOT_JUDGED if len(usable) < len(entries) else 0)


def _usable(entries: Sequence[_Item], utterances: Sequence["Utterance"]) -> list[_Item]:
    from tonguetip.evaluation.screening import flaw

    usable = []
    for entry, utterance in zip(entries, utterances, strict=True):
        if cause := flaw(utterance):
            tell(f"{utterance.name}: left out: {cause}")
        else:
            usable.append(entry)
    if not usable:
        raise CorpusError("the corpus has no entry that can be measured")
    return usable


def _counted(items: Sequence[_Item]) -> Iterator[_Item]:
    with progress_display() as progress:
        for done, item in enumerate(items, 1):
            yield item
            progress("measuring", done, len(items))


def _show(figures: Sequence["Figure"], as_json: bool) -> None:
    rows = [{**asdict(f), "value": None if math.isnan(f.value) else f.value} for f in figures]
    show(json.dumps(rows, indent=2) if as_json else "\n".join(map(str, figures)))
