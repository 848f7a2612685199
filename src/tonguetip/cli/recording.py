"""The ``assess`` and ``align`` commands, on one recording or on a corpus."""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import typer

import tonguetip
from tonguetip.cli.options import JsonOption, LangOption, LexiconOption, ModelOption, SpeakerOption
from tonguetip.cli.terminal import NOT_JUDGED, STDIN, piped, progress_display, show, tell, visible
from tonguetip.errors import Error
from tonguetip.results import Alignment, Assessment

_Format = Literal["textgrid", "json", "csv"]
_AudioArgument = Annotated[
    str,
    typer.Argument(
        metavar="AUDIO",
        help="A recording, - for standard input, or a corpus (folder, manifest, Kaldi directory).",
    ),
]
_TextArgument = Annotated[str | None, typer.Argument(metavar="TEXT", help="What was to be said.")]
_TextFileOption = Annotated[
    str | None, typer.Option(metavar="FILE", help="Read the text from a file, or from -.")
]
_VerseOption = Annotated[
    str | None,
    typer.Option(metavar="REF", help="Verses of the Quran in place of TEXT, such as 112:1-4."),
]
_OutputOption = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="PATH",
        help="A .TextGrid, .json or .csv file to write; for a corpus, a folder.",
    ),
]
_FormatOption = Annotated[
    _Format | None,
    typer.Option(case_sensitive=False, help="For a corpus: the format of each entry's file."),
]
_JobsOption = Annotated[
    int | None, typer.Option(metavar="N", help="For a corpus: processes (default: all cores).")
]


@dataclass(frozen=True)
class _Request:
    task: Literal["assess", "align"]
    audio: str
    text: str | None
    text_file: str | None
    verse: str | None
    lang: str | None
    json: bool
    output: Path | None
    lexicon: Path | None
    model: Path | None
    speaker: Path | None
    format: _Format | None
    jobs: int | None


def _command(task: Literal["assess", "align"], summary: str) -> Callable[..., None]:
    def command(
        audio: _AudioArgument,
        text: _TextArgument = None,
        text_file: _TextFileOption = None,
        verse: _VerseOption = None,
        lang: LangOption = None,
        json: JsonOption = False,
        output: _OutputOption = None,
        lexicon: LexiconOption = None,
        model: ModelOption = None,
        speaker: SpeakerOption = None,
        format: _FormatOption = None,
        jobs: _JobsOption = None,
    ) -> None:
        from tonguetip.formats import is_corpus

        if not audio:
            raise Error("AUDIO is empty: give a recording or a corpus")
        request = _Request(
            task,
            audio,
            text,
            text_file,
            verse,
            lang,
            json,
            output,
            lexicon,
            model,
            speaker,
            format,
            jobs,
        )
        run = _run_corpus if audio != STDIN and is_corpus(audio) else _run_recording
        if not run(request):
            raise typer.Exit(NOT_JUDGED)

    command.__name__, command.__doc__ = task, summary
    return command


assess = _command("assess", "Score each word and phone, and say what was heard instead.")
align = _command("align", "Find when each word and phone was said.")


def _run_recording(request: _Request) -> bool:
    from tonguetip.formats import to_json, write_result
    from tonguetip.tasks.outcome import PROBLEMS, guesses
    from tonguetip.text import looks_like_reference

    _check_recording(request)
    text = _text(request)
    audio = piped() if request.audio == STDIN else request.audio
    task = tonguetip.assess if request.task == "assess" else tonguetip.align
    result = task(
        audio,
        text,
        lang=request.lang,
        verse=request.verse,
        lexicon=request.lexicon,
        model=request.model,
        speaker=request.speaker,
    )
    if request.output:
        write_result(result, request.output)
    if request.json:
        show("\n".join(map(visible, to_json(result).split("\n"))))
    elif not request.output and result.status == "ok":
        _show_table(result)
    _tell_guesses(guesses(result))
    if result.status != "ok":
        tell(f"{result.status}: {PROBLEMS[result.status]}")
    if result.status == "mismatch" and not request.lang and looks_like_reference(text or ""):
        tell("for verses of the Quran, put --verse before the reference")
    return result.status == "ok"


def _check_recording(request: _Request) -> None:
    from tonguetip.formats import check_suffix
    from tonguetip.tasks.destination import check_destinations

    if request.audio != STDIN and not os.path.lexists(request.audio):
        raise Error(f"there is no recording or corpus {request.audio}")
    if request.format is not None or request.jobs is not None:
        raise Error(f"--format and --jobs are for a corpus, and {request.audio} is not one")
    if request.audio == STDIN and STDIN in (request.text, request.text_file):
        raise Error("standard input can give the audio or the text, not both")
    if request.output:
        check_suffix(request.output)
        inputs = (request.audio, request.text_file, request.lexicon, request.model, request.speaker)
        check_destinations([request.output], ["/dev/stdin" if i == STDIN else i for i in inputs])


def _text(request: _Request) -> str | None:
    from tonguetip.formats.plaintext import is_file, read_text
    from tonguetip.text.tokens import MAX_CHARACTERS

    text, file = request.text, request.text_file
    given = {"TEXT": text, "--text-file": file, "--verse": request.verse}
    if len(names := [name for name, value in given.items() if value is not None]) > 1:
        raise Error(f"give {names[0]} or {names[1]}, not both")
    if request.verse is not None:
        return None
    if STDIN in (text, file):  # a character takes up to 4 bytes
        return piped().read(4 * (MAX_CHARACTERS + 2)).decode("utf-8-sig", "replace")
    if file is not None:
        return read_text(Path(file))
    if text is None:
        raise Error("give the text that was to be said, in quotes or with --text-file")
    if text.lower().endswith((".txt", ".lab")) and is_file(text):
        raise Error(f"{text} is a file, not a text: give it with --text-file")
    return text


def _show_table(result: Alignment) -> None:
    from tonguetip.cli.display import alignment_lines, assessment_lines

    lines = assessment_lines(result) if isinstance(result, Assessment) else alignment_lines(result)
    show("\n".join(lines))


def _run_corpus(request: _Request) -> bool:
    from tonguetip.tasks.corpus import SUMMARY, run_corpus

    if {request.text, request.text_file, request.verse} != {None}:
        raise Error(f"{request.audio} is a corpus, which has its own texts: give no other")
    if request.json:
        raise Error("a corpus's results go to files: use --format json in place of --json")
    if request.output is None:
        raise Error(f"{request.audio} is a corpus: name a folder for its results with -o")
    with progress_display() as progress:
        outcomes = run_corpus(
            request.task,
            request.audio,
            request.output,
            format=request.format,
            jobs=request.jobs,
            lang=request.lang,
            lexicon=request.lexicon,
            model=request.model,
            speaker=request.speaker,
            progress=progress,
        )
    _tell_guesses(guess for outcome in outcomes for guess in outcome.guesses)
    for outcome in outcomes:
        if outcome.status != "ok":
            tell(f"{outcome.utterance.name}: {outcome.status}: {outcome.problem}")
    counts = Counter(outcome.status for outcome in outcomes)
    tally = ", ".join(f"{count:,} {status}" for status, count in counts.most_common())
    tell(f"{tally}; see {request.output / SUMMARY}")
    return counts["ok"] == len(outcomes)


def _tell_guesses(guesses: Iterable[str]) -> None:
    for guess in dict.fromkeys(guesses):
        tell(f"not in the dictionary, so guessed: {guess}")
