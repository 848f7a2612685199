"""The model store: safetensors and ONNX files, under a JSON header that carries a version."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from tonguetip.errors import ModelError
from tonguetip.files import write_whole

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

FORMAT_VERSION = 1
HEADER_KEY = "tonguetip"
SHIPPED = Path(__file__).parent / "models"
_FATAL_ONLY = 4


@dataclass(frozen=True)
class Stored:
    """The contents of a model file."""

    header: dict[str, Any]
    arrays: dict[str, np.ndarray]


def encode_header(kind: str, settings: Mapping[str, Any]) -> dict[str, str]:
    """Metadata for a safetensors or ONNX file."""
    header = {"format": FORMAT_VERSION, "kind": kind, **settings}
    return {HEADER_KEY: json.dumps(header, ensure_ascii=False)}


def decode_header(metadata: Mapping[str, str] | None, kind: str, path: Path) -> dict[str, Any]:
    """The header in a file's metadata, after checking its kind and version."""
    try:
        header: dict[str, Any] = json.loads((metadata or {})[HEADER_KEY])
        newer, found = header["format"] > FORMAT_VERSION, header["kind"]
    except (KeyError, TypeError, ValueError):
        raise ModelError(f"{path} is not a tonguetip model") from None
    if newer:
        raise ModelError(f"{path} has model format {header['format']}: upgrade tonguetip to use it")
    if found != kind:
        raise ModelError(f"{path} holds a model of kind '{found}', not '{kind}'")
    return header


def save_arrays(
    path: Path, kind: str, settings: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
) -> None:
    """Write a model file, whole or not at all."""
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    write_whole(path, save(contiguous, metadata=encode_header(kind, settings)))


def load_arrays(path: Path, kind: str) -> Stored:
    """Read a model file of the given kind."""
    try:
        with safe_open(path, framework="numpy") as file:
            header = decode_header(file.metadata(), kind, path)
            return Stored(header, {name: file.get_tensor(name) for name in list(file.keys())})
    except FileNotFoundError:
        raise ModelError(f"there is no model at {path}") from None
    except (OSError, SafetensorError) as error:
        raise ModelError(f"{path} is damaged or is not a tonguetip model ({error})") from None


def load_network(path: Path, kind: str) -> tuple["InferenceSession", dict[str, Any]]:
    """Open an ONNX model of the given kind, and return it with its header.

    It runs on one thread, which costs the least CPU time; corpora are split across processes.
    """
    import onnxruntime

    if not path.is_file():
        raise ModelError(f"there is no model at {path}")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = _FATAL_ONLY
    try:
        session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors have no base class of their own
        raise ModelError(f"{path} is damaged or is not a tonguetip model") from error
    return session, decode_header(session.get_modelmeta().custom_metadata_map, kind, path)
