"""The acoustic network: the lower layers of a Whisper encoder, under heads for each language."""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from tonguetip.acoustics.states import States
from tonguetip.audio.features import MEL_BANDS
from tonguetip.phonetics import inventory

_HEAD_SIZE = 64
_POSITIONS = 1500
_DETAIL = 192
_RENAMED = {
    "self_attn_layer_norm": "attention_norm",
    "self_attn.out_proj": "attention_out",
    "final_layer_norm": "feed_norm",
    "fc1": "feed_in",
    "fc2": "feed_out",
}


class Layer(nn.Module):
    """A pre-norm transformer layer."""

    def __init__(self, width: int, units: int) -> None:
        super().__init__()
        self.heads = width // _HEAD_SIZE
        self.attention_norm, self.feed_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.attention_in, self.attention_out = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.feed_in, self.feed_out = nn.Linear(width, units), nn.Linear(units, width)

    def forward(self, x: Tensor) -> Tensor:
        """(batch, steps, width) to the same. On a CPU, plain products train faster than sdpa."""
        projected = self.attention_in(self.attention_norm(x))
        split = projected.reshape(x.shape[0], -1, 3 * self.heads, _HEAD_SIZE).transpose(1, 2)
        query, key, value = split.split(self.heads, dim=1)
        weights = ((query * _HEAD_SIZE**-0.5) @ key.transpose(2, 3)).softmax(dim=-1)
        x = x + self.attention_out((weights @ value).transpose(1, 2).flatten(2))
        return x + self.feed_out(functional.gelu(self.feed_in(self.feed_norm(x))))  # type: ignore[no-any-return]


class Heads(nn.Module):
    """One language's outputs: phone states per frame; CTC phones and stress per step."""

    def __init__(self, width: int, states: States) -> None:
        super().__init__()
        self.states = nn.Linear(_DETAIL, states.count)
        self.phones = nn.Linear(width, 1 + len(states.phones))
        self.stress = nn.Linear(width, 1)


class Network(nn.Module):
    """Takes mel frames (10 ms), works in steps of two, and returns to frames for the states.

    ``units`` is the size of the hidden feed-forward layers.
    """

    def __init__(self, *, width: int, layers: int, units: int, languages: tuple[str, ...]) -> None:
        super().__init__()
        self.conv1 = nn.Linear(3 * MEL_BANDS, width)
        self.conv2 = nn.Linear(3 * width, width)
        self.positions = nn.Buffer(torch.zeros(_POSITIONS, width))
        self.layers = nn.ModuleList(Layer(width, units) for _ in range(layers))
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(0.1)
        self.to_frames, self.detail = nn.Linear(width, 2 * _DETAIL), nn.Linear(width, _DETAIL)
        self.heads = nn.ModuleDict(
            {lang: Heads(width, States(inventory(lang).phones)) for lang in languages}
        )

    def forward(self, mel: Tensor) -> dict[str, Tensor]:
        """Outputs for (batch, frames, bands) input with an even number of frames.

        ``vectors`` is shared; ``LANG.states``, ``LANG.phones`` and ``LANG.stress`` are logits.
        Whisper's convolutions are products over stacked frames, which int8 makes fast.
        """
        fine = functional.gelu(self.conv1(_with_neighbours(mel, 1)))
        x = functional.gelu(self.conv2(_with_neighbours(fine, 2)))
        x = x + self.positions[: x.shape[1]]
        for layer in self.layers:
            x = layer(x)
        vectors = self.dropout(self.norm(x))
        frames = self.to_frames(vectors).reshape(mel.shape[0], -1, _DETAIL)
        frames = functional.gelu(frames + self.detail(fine))
        outputs = {"vectors": vectors}
        for lang, heads in self.heads.items():
            for name, head in heads.named_children():
                outputs[f"{lang}.{name}"] = head(frames if name == "states" else vectors)
        return outputs


def from_whisper(name: str, *, layers: int, languages: tuple[str, ...]) -> Network:
    """A network that starts from the first ``layers`` of a Whisper model, by hub name or folder."""
    from huggingface_hub import hf_hub_download

    local = Path(name) / "model.safetensors"
    weights = load_file(local if local.exists() else hf_hub_download(name, "model.safetensors"))
    encoder = {key.removeprefix("model.encoder."): value.float() for key, value in weights.items()}
    units, width = encoder["layers.0.fc1.weight"].shape
    network = Network(width=width, layers=layers, units=units, languages=languages)
    network.load_state_dict({**network.state_dict(), **_converted(encoder, layers)})
    return network


def _converted(encoder: Mapping[str, Tensor], layers: int) -> dict[str, Tensor]:
    ours = {"positions": encoder["embed_positions.weight"]}
    for conv in ("conv1", "conv2"):
        ours[f"{conv}.weight"] = encoder[f"{conv}.weight"].transpose(1, 2).flatten(1)
        ours[f"{conv}.bias"] = encoder[f"{conv}.bias"]
    for layer in (f"layers.{index}" for index in range(layers)):
        no_bias = torch.zeros_like(encoder["conv1.bias"])  # Whisper's keys have none
        for kind in ("weight", "bias"):
            ours[f"{layer}.attention_in.{kind}"] = torch.cat(
                [encoder.get(f"{layer}.self_attn.{part}_proj.{kind}", no_bias) for part in "qkv"]
            )
            for theirs, renamed in _RENAMED.items():
                ours[f"{layer}.{renamed}.{kind}"] = encoder[f"{layer}.{theirs}.{kind}"]
    return ours


def _with_neighbours(x: Tensor, stride: int) -> Tensor:
    """Every ``stride``-th frame, between the one before and the one after it."""
    padded = functional.pad(x, (0, 0, 1, 1))
    return torch.cat([padded[:, :-2:stride], padded[:, 1:-1:stride], padded[:, 2::stride]], dim=2)
