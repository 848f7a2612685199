"""From a trained network to the int8 ONNX file that `NeuralModel` runs."""

import io
import logging
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from tonguetip.audio.features import MEL_BANDS
from tonguetip.files import write_whole
from tonguetip.phonetics import inventory
from tonguetip.store import encode_header
from tonguetip.training.network import Network

_OPSET = 20


class _Normalised(torch.nn.Module):
    """The network with log posteriors for logits."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, mel: torch.Tensor) -> dict[str, torch.Tensor]:
        return {
            name: output.log_softmax(dim=-1) if name.endswith((".states", ".phones")) else output
            for name, output in self.network(mel).items()
        }


def export_encoder(network: Network, state_counts: Mapping[str, np.ndarray], path: Path) -> None:
    """Write the model. ``state_counts[lang]`` holds the frames of training that each state had."""
    model = _quantised(_traced(_Normalised(network).eval()))
    languages = {
        lang: {
            "phones": inventory(lang).phones,
            "log_priors": np.log((counts + 1) / counts.sum()).round(3).tolist(),
        }
        for lang, counts in state_counts.items()
    }
    onnx.helper.set_model_props(model, encode_header("encoder", {"languages": languages}))
    write_whole(path, model.SerializeToString())


def _traced(module: _Normalised) -> onnx.ModelProto:
    example = torch.zeros(1, 100, MEL_BANDS)
    names = list(module(example))
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module,
            (example,),
            file,  # type: ignore[arg-type]
            dynamo=False,
            opset_version=_OPSET,
            input_names=["mel"],
            output_names=names,
            dynamic_axes={name: {1: f"{name}.length"} for name in ["mel", *names]},
        )
    return onnx.load_from_string(file.getvalue())


def _quantised(model: onnx.ModelProto) -> onnx.ModelProto:
    """Weights get 7 bits: with 8, processors that lack VNNI overflow and give other results."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.onnx"
        logging.disable(logging.WARNING)  # the quantiser logs each product that it leaves alone
        try:
            quantize_dynamic(
                model,
                path,
                op_types_to_quantize=["MatMul"],
                per_channel=True,
                reduce_range=True,
                weight_type=QuantType.QInt8,
            )
        finally:
            logging.disable(logging.NOTSET)
        return onnx.load(path)
