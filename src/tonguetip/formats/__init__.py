"""Corpora, annotations and results as files."""

from tonguetip.formats.corpus import is_corpus, read_corpus
from tonguetip.formats.output import check_suffix, to_json, write_result, write_table
from tonguetip.formats.speechocean import ScoredUtterance, ScoredWord, read_speechocean
from tonguetip.formats.textgrid import read_textgrid
from tonguetip.formats.timit import TimedUtterance, read_timit
from tonguetip.formats.utterance import Utterance

__all__ = [
    "ScoredUtterance",
    "ScoredWord",
    "TimedUtterance",
    "Utterance",
    "check_suffix",
    "is_corpus",
    "read_corpus",
    "read_speechocean",
    "read_textgrid",
    "read_timit",
    "to_json",
    "write_result",
    "write_table",
]
