"""Check that every verse of the Quran gives a sound graph.

    python benchmarks/verses.py [--every N]

For each verse, the phones of reading it in one breath are planted in the log-likelihoods. The best
path must follow them at no cost, so each form must be tied to those of its neighbours.
"""

import argparse
import sys
import time

import numpy as np

from tonguetip.acoustics.prompt_graph import PromptGraph
from tonguetip.acoustics.states import States
from tonguetip.phonetics import inventory
from tonguetip.search import viterbi
from tonguetip.text import read_verses
from tonguetip.text.arabic.hafs import verse_lengths
from tonguetip.text.arabic.references import SURAHS

STATES = States(inventory("ar").phones)


def is_sound(reference: str) -> bool:
    """Whether the verse's graph holds its usual reading."""
    prompt = read_verses(reference)
    forms = [word.readings[0][0].pronunciations for word in prompt.settled().words]
    columns = [c for ways in forms for phone in ways[0].phones for c in STATES.columns(phone)]
    planted = np.where(np.eye(STATES.count, dtype=bool), 0, -50).astype(np.float32)[columns]
    path = viterbi(PromptGraph(prompt, STATES).graph, planted, beam=20.0)
    return path.complete and path.score == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--every", type=int, default=1, help="check one verse in N")
    references = [
        f"{surah}:{verse}"
        for surah in range(1, SURAHS + 1)
        for verse in range(1, len(verse_lengths(surah)) + 1)
    ][:: parser.parse_args().every]
    unsound = [reference for reference in references if not is_sound(reference)]
    print(f"{len(references):,} verses in {time.process_time():.0f} CPU seconds")
    print(f"{len(unsound)} unsound", *unsound)
    sys.exit(bool(unsound))


if __name__ == "__main__":
    main()
