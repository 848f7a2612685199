"""Manifests of the recitations to measure on: python benchmarks/recitation_sets.py QURAN OUT

QURAN holds a folder for each reciter, with files whose names start with surah and verse, SSSAAA.
Thresholds were chosen on the development sets, and the published figures are the test sets'.
"""

import argparse
import csv
from pathlib import Path

AMATEURS = ("amateur_retasy", "amateur_tlog")
SETS = {
    "development-professionals": (("maher", "minshawi"), slice(None)),
    "development-amateurs": (AMATEURS, slice(1, None, 2)),
    "test-professionals": (("abdul_basit", "husary", "husary_everyayah"), slice(None)),
    "test-amateurs": (AMATEURS, slice(0, None, 2)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("quran", type=Path)
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    for name, (reciters, share) in SETS.items():
        rows = [
            (path.absolute(), f"{int(path.name[:3])}:{int(path.name[3:6])}", reciter)
            for reciter in reciters
            for path in sorted((options.quran / reciter).iterdir())[share]
        ]
        with (options.out / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("audio", "text", "speaker"), *rows])


if __name__ == "__main__":
    main()
