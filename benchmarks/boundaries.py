"""Word and phone boundaries beside pocketsphinx's: python benchmarks/boundaries.py TIMIT"""

import argparse

from peer import Pocketsphinx

import tonguetip
from tonguetip.evaluation.boundaries import boundary_figures
from tonguetip.evaluation.screening import flaw
from tonguetip.formats import read_timit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("timit")
    entries = read_timit(parser.parse_args().timit)
    usable = [entry for entry in entries if not flaw(entry.utterance)]
    print(f"{len(usable)} recordings; {len(entries) - len(usable)} damaged ones are left out")
    for name, align in (("tonguetip", tonguetip.align), ("pocketsphinx", Pocketsphinx().align)):
        print(f"\n{name}", *boundary_figures(usable, align), sep="\n")


if __name__ == "__main__":
    main()
