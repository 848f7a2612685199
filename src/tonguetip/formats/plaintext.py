"""Reading the text files of a corpus."""

import json
import os
from pathlib import Path

from tonguetip.errors import CorpusError

MAX_GIB = 1

# Path.is_file and Path.is_dir raise for a name that is too long, such as text in the wrong column.
is_file, is_folder = os.path.isfile, os.path.isdir


def read_text(path: Path) -> str:
    """A Unicode file's text, with every line ending as a line feed."""
    try:
        if path.stat().st_size > MAX_GIB << 30:
            raise CorpusError(f"{path} is larger than the limit of {MAX_GIB} GiB")
        content = path.read_bytes()
        text = content.decode(json.detect_encoding(content))
    except OSError as error:
        raise CorpusError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise CorpusError(f"{path} is not Unicode text; save it as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: Path) -> list[tuple[int, str]]:
    """The lines that are not blank, stripped, each with its number."""
    lines = (line.strip() for line in read_text(path).split("\n"))
    return [(number, line) for number, line in enumerate(lines, 1) if line]


def read_keyed(path: Path) -> dict[str, str]:
    """A file of ``key value`` lines, as Kaldi and LibriSpeech use. A value may be empty."""
    values: dict[str, str] = {}
    for number, line in read_lines(path):
        key, *rest = line.split(maxsplit=1)
        value = "".join(rest)
        if values.setdefault(key, value) != value:
            raise CorpusError(f"{path}, line {number}: {key!r} already has another value")
    return values
