"""Writing files so that an interrupted run leaves the old file or the new one, never a part."""

import os
from pathlib import Path

from tonguetip.errors import OutputError


def write_whole(path: Path, content: bytes) -> None:
    """Write ``content`` beside ``path``, then move it into place. Missing folders are made."""
    partial = path.parent / f".tonguetip-{os.urandom(8).hex()}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror}") from None
