"""CPU time of the whole of `assess`, beside pocketsphinx's alignment alone.

    python benchmarks/speed.py CORPUS [--utterances 300]

Library: both sides are loaded and warm, and take turns on each recording. Ours starts from the file
and the typed text; pocketsphinx is handed samples. A recording on which it fails counts for
neither. The long input is the same recordings joined. The command line is timed as whole processes.
"""

import argparse
import csv
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from peer import Pocketsphinx, to_pcm

import tonguetip
from tonguetip.audio import Audio, write_audio
from tonguetip.formats import Utterance, read_corpus
from tonguetip.segments import SAMPLE_RATE

JOINED_SECONDS = (60, 600)
PEER_SECONDS = 120  # its second pass needs time and memory as the square of the length
SHELL_RUNS = 7
# A child's peak memory starts at its parent's, so a small process starts the one that is measured.
LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status) not in (0, 1))
"""


def cpu_time(work: Callable[[], object]) -> tuple[float, object]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def compare(name: str, utterances: Sequence[Utterance], peer: Pocketsphinx) -> list[Utterance]:
    """Print both costs, and return the recordings that pocketsphinx could align."""
    ours = theirs = duration = 0.0
    aligned = []
    for utterance in utterances:
        audio = utterance.read(rate=SAMPLE_RATE)
        cost, _ = cpu_time(partial(tonguetip.assess, utterance.audio, utterance.text))
        if audio.duration > PEER_SECONDS:
            print(f"{name}: {cost / audio.duration:.4f} CPU s per audio s")
            return []
        peer_cost, worked = cpu_time(partial(peer.run, to_pcm(audio), utterance.text))
        if worked:
            ours, theirs, duration = ours + cost, theirs + peer_cost, duration + audio.duration
            aligned.append(utterance)
    if not aligned:
        print(f"{name}: pocketsphinx aligned nothing")
        return []
    print(
        f"{name}: {ours / duration:.4f} CPU s per audio s; pocketsphinx {theirs / duration:.4f}; "
        f"{theirs / ours:.1f} times less ({len(aligned)} of {len(utterances)}, {duration:.0f} s)"
    )
    return aligned


def joined(utterances: Sequence[Utterance], seconds: float, path: Path) -> Utterance:
    clips = [utterance.read(rate=SAMPLE_RATE).samples for utterance in utterances]
    count = 1 + np.searchsorted(np.cumsum([len(clip) for clip in clips]), seconds * SAMPLE_RATE)
    write_audio(path, Audio(np.concatenate(clips[:count]), SAMPLE_RATE))
    return Utterance(path.stem, path, " ".join(u.text for u in utterances[:count]))


def from_shell(name: str, *arguments: object, runs: int = 1) -> None:
    command = [
        sys.executable,
        "-c",
        LAUNCHER,
        sys.executable,
        "-m",
        "tonguetip",
        *map(str, arguments),
    ]
    rows = [subprocess.check_output(command).split() for _ in range(runs)]
    wall, cpu, memory = (
        statistics.median(map(float, column)) for column in zip(*rows, strict=True)
    )
    print(f"{name}: {wall:.2f} s, {cpu:.2f} CPU s, {memory:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", help="English recordings, each a whole file")
    parser.add_argument("--utterances", type=int, default=300)
    options = parser.parse_args()
    entries = [entry for entry in read_corpus(options.corpus) if not entry.problem]
    utterances = entries[:: max(1, len(entries) // options.utterances)][: options.utterances]
    peer = Pocketsphinx()
    tonguetip.assess(utterances[0].audio, utterances[0].text)
    aligned = compare("library, sentences", utterances, peer)
    with tempfile.TemporaryDirectory() as folder:
        for seconds in JOINED_SECONDS:
            long = joined(aligned, seconds, Path(folder, "long.wav"))
            compare(f"library, {long.read().duration:.0f} s joined", [long], peer)
        from_shell("shell, the longest of those", "assess", long.audio, long.text)
        short = min(utterances, key=lambda utterance: abs(utterance.read().duration - 3))
        from_shell("shell, one 3 s file", "assess", short.audio, short.text, runs=SHELL_RUNS)
        manifest = Path(folder, "corpus.csv")
        with manifest.open("w", encoding="utf-8", newline="") as file:
            rows = [(u.audio.absolute(), u.text) for u in utterances]
            csv.writer(file).writerows([("audio", "text"), *rows])
        for jobs in sorted({1, os.cpu_count() or 1}):
            output = ("-o", Path(folder, "out"), "--jobs", jobs)
            from_shell(f"shell, {len(rows)} files, {jobs} jobs", "assess", manifest, *output)


if __name__ == "__main__":
    main()
