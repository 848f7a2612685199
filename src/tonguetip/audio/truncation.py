"""Telling that a file was cut short, where FFmpeg would decode what is left without a word."""

import io
import re
import struct
from typing import IO

from tonguetip.errors import AudioError

_MAX_BOXES = 100_000
_MAX_OGG_PAGE = 27 + 255 + 255 * 255
_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"


def truncated(detail: str) -> AudioError:
    """The error for a file that was cut short."""
    return AudioError(f"the file is truncated: {detail}; copy or record it again")


def check_size(present: int, declared: int) -> None:
    """Refuse a file that has fewer bytes than it says."""
    if present < declared:
        raise truncated(f"it holds {present} of {declared} bytes")


def check_container(file: IO[bytes]) -> None:
    """Hold the sizes that an MP4, Ogg, Matroska or SPHERE file states against its real size."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    head = file.read(1024)
    if head[4:8] == b"ftyp":
        _check_mp4(file, size)
    elif head.startswith(b"OggS"):
        _check_ogg(file, size)
    elif head.startswith(b"\x1a\x45\xdf\xa3"):
        check_size(size, _matroska_size(head))
    elif head.startswith(b"NIST_1A"):
        check_size(size, _sphere_size(head))


def _check_mp4(file: IO[bytes], size: int) -> None:
    start, has_index = 0, False
    for _ in range(_MAX_BOXES):
        file.seek(start)
        length, name, long_length = struct.unpack(">I4sQ", file.read(16).ljust(16, b"\0"))
        length = long_length if length == 1 else length
        has_index |= name == b"moov"
        if name in (b"mdat", b"moov", b"moof"):
            check_size(size, start + length)
        start += length
        if length < 8 or start >= size:
            break
    if not has_index:
        raise truncated("its index is missing")


def _check_ogg(file: IO[bytes], size: int) -> None:
    """The last page must be whole. Its end-of-stream flag is no guide: recorders leave it out."""
    file.seek(max(size - _MAX_OGG_PAGE, 0))
    tail = file.read(_MAX_OGG_PAGE)
    start = tail.rfind(b"OggS\0")
    if start < 0:
        return
    page = tail[start:]
    if len(page) < 27 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]]):
        raise truncated("it ends in the middle of its sound")


def _matroska_size(head: bytes) -> int:
    """Where the segment ends, or 0 if that is left open, as browsers leave it."""
    before, _, after = head.partition(_MATROSKA_SEGMENT)
    if not after:
        return 0
    width = 9 - after[0].bit_length()
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(after[:width], "big") & unknown
    return 0 if length == unknown else len(before) + len(_MATROSKA_SEGMENT) + width + length


def _sphere_size(head: bytes) -> int:
    """The size by the header, or 0 if the samples are compressed."""
    header = re.match(rb"NIST_1A\s+(\d+)", head)
    if header is None or b"embedded" in head.partition(b"end_head")[0]:
        return 0
    fields = {name: int(value) for name, value in re.findall(rb"(\w+) -i (\d+)", head)}
    samples = fields.get(b"sample_count", 0) * fields.get(b"channel_count", 1)
    return int(header[1]) + samples * fields.get(b"sample_n_bytes", 1)
