"""Aligning or assessing every entry of a corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path
from typing import Literal

from tonguetip.acoustics.neural import Encoders
from tonguetip.errors import Error, OutputError
from tonguetip.formats import Utterance, read_corpus, write_result, write_table
from tonguetip.formats.plaintext import is_file, is_folder
from tonguetip.formats.utterance import finish
from tonguetip.results import Assessment, Scores
from tonguetip.segments import SAMPLE_RATE
from tonguetip.tasks.destination import check_destinations, corpus_files
from tonguetip.tasks.loading import Location, load_lexicon, load_listener
from tonguetip.tasks.outcome import PROBLEMS, Outcome, guesses
from tonguetip.tasks.progress import Progress, reported
from tonguetip.tasks.recording import align, assess
from tonguetip.tasks.workers import cores, in_processes
from tonguetip.text import language_of_references, looks_like_reference

Task = Literal["assess", "align"]
Format = Literal["textgrid", "json", "csv"]

SUMMARY = "summary.csv"
_SUFFIXES = {"textgrid": ".TextGrid", "json": ".json", "csv": ".csv"}
_DEFAULT_FORMATS = {"assess": "json", "align": "textgrid"}
_BYTES_WORTH_A_PROCESS = 4_000_000  # of audio, which take about as long as a process does to start
_DIED = "the process that worked on it died; it may have run out of memory"


def run_corpus(
    task: Task,
    corpus: Location,
    output: Location,
    *,
    format: Format | None = None,
    jobs: int | None = None,
    lang: str | None = None,
    lexicon: Location | None = None,
    model: Location | None = None,
    speaker: Location | None = None,
    progress: Progress | None = None,
) -> tuple[Outcome, ...]:
    """Write a result for each entry of a corpus, and ``summary.csv``, in the folder ``output``.

    An entry that fails does not stop the rest. ``format`` is by default JSON for ``assess`` and
    TextGrid for ``align``. ``jobs`` is the number of processes, by default up to one a core; unless
    it is 1, a script must make this call under ``if __name__ == "__main__":``.

    Raises:
        tonguetip.Error: before any work, for an unusable corpus, model, lexicon or output.
    """
    if task not in _DEFAULT_FORMATS or format not in (None, *_SUFFIXES):
        raise Error(f"the task must be assess or align, and the format {' or '.join(_SUFFIXES)}")
    if jobs is not None and jobs < 1:
        raise Error(f"the number of jobs must be at least 1, not {jobs}")
    suffix = _SUFFIXES[format or _DEFAULT_FORMATS[task]]
    utterances = _named_apart_from_summary(read_corpus(corpus), suffix)
    reference_lang = lang
    if lang is None and isinstance(load_listener(model, speaker).model, Encoders):
        reference_lang = language_of_references([utterance.text for utterance in utterances])
    job = _Job(task, Path(output), suffix, lang, reference_lang, lexicon, model, speaker)
    job.check_output(Path(corpus), utterances)
    job.check_model()
    running = _outcomes(
        job, utterances, min(jobs or _jobs_worth_starting(utterances), len(utterances))
    )
    outcomes = tuple(reported(running, task, len(utterances), progress))
    rows = [_summary_row(outcome, task) for outcome in outcomes]
    write_table(job.folder / SUMMARY, list(rows[0]), (list(row.values()) for row in rows))
    return outcomes


@dataclass(frozen=True)
class _Job:
    """What is to be done with each entry. It is sent to the workers, so it holds only paths."""

    task: Task
    folder: Path
    suffix: str
    lang: str | None
    reference_lang: str | None
    lexicon: Location | None
    model: Location | None
    speaker: Location | None

    def check_output(self, corpus: Path, utterances: Sequence[Utterance]) -> None:
        files = [self.folder / (entry.name + self.suffix) for entry in utterances]
        inputs = chain(corpus_files(corpus, utterances), (self.lexicon, self.model, self.speaker))
        check_destinations([self.folder / SUMMARY, *files], inputs)
        if self.folder.suffix.lower()[1:] in _SUFFIXES and not is_folder(self.folder):
            raise OutputError(f"a corpus's results need a folder, but {self.folder} names a file")

    def check_model(self) -> None:
        listener = load_listener(self.model, self.speaker)
        load_lexicon(self.lexicon)
        if self.lang is not None:
            listener.model.states(self.lang)
        if self.task == "assess":
            listener.check_can_assess(self.lang)

    def __call__(self, utterance: Utterance) -> Outcome:
        if utterance.problem:
            return Outcome(utterance, "error", utterance.problem)
        try:
            return self._run(utterance)
        except Error as error:
            return Outcome(utterance, "error", str(error))
        except Exception as error:  # one entry must not cost a night's run
            return Outcome(utterance, "error", f"unexpected failure: {error!r}")

    def _run(self, utterance: Utterance) -> Outcome:
        task = assess if self.task == "assess" else align
        audio = utterance.read(rate=SAMPLE_RATE)
        result = task(
            audio,
            utterance.text,
            lang=self.reference_lang if looks_like_reference(utterance.text) else self.lang,
            lexicon=self.lexicon,
            model=self.model,
            speaker=self.speaker,
        )
        file = utterance.name + self.suffix
        write_result(result, self.folder / file)
        scores = result.scores if isinstance(result, Assessment) else Scores()
        problem = PROBLEMS.get(result.status)
        return Outcome(
            utterance, result.status, problem, file, result.duration, scores, guesses(result)
        )


def _named_apart_from_summary(utterances: Sequence[Utterance], suffix: str) -> Sequence[Utterance]:
    if not SUMMARY.endswith(suffix):
        return utterances
    return finish([Utterance(SUMMARY.removesuffix(suffix), Path(), ""), *utterances])[1:]


def _jobs_worth_starting(utterances: Sequence[Utterance]) -> int:
    recordings = filter(is_file, {utterance.audio for utterance in utterances})
    size = sum(recording.stat().st_size for recording in recordings)
    return min(cores(), 1 + size // _BYTES_WORTH_A_PROCESS)


def _outcomes(job: _Job, utterances: Sequence[Utterance], jobs: int) -> Iterator[Outcome]:
    results = map(job, utterances) if jobs == 1 else in_processes(job, utterances, jobs)
    for utterance, outcome in zip(utterances, results, strict=True):
        yield outcome or Outcome(utterance, "error", _DIED)


def _summary_row(outcome: Outcome, task: Task) -> dict[str, object]:
    entry = outcome.utterance
    return {
        "name": entry.name,
        "status": outcome.status,
        "problem": outcome.problem,
        **(asdict(outcome.scores) if task == "assess" else {}),
        "duration": outcome.duration,
        "speaker": entry.speaker,
        "text": entry.text,
        "guessed": " ".join(outcome.guesses),
        "audio": entry.audio if entry.audio.name else None,
        "start": entry.start,
        "end": entry.end,
        "result": outcome.file,
    }
