"""A network and its optimizer's state in one safetensors file."""

from pathlib import Path

import torch

from tonguetip.store import load_arrays, save_arrays

_KIND = "checkpoint"


def save_checkpoint(
    path: Path,
    network: torch.nn.Module,
    optimizer: torch.optim.Optimizer | None = None,
    step: int = 0,
) -> None:
    """Store all that training needs to go on from ``step``."""
    tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
    for index, state in optimizer.state_dict()["state"].items() if optimizer else ():
        tensors |= {f"{index}/{name}": value for name, value in state.items()}
    save_arrays(path, _KIND, {"step": step}, {k: v.cpu().numpy() for k, v in tensors.items()})


def load_checkpoint(
    path: Path, network: torch.nn.Module, optimizer: torch.optim.Optimizer | None = None
) -> int:
    """Restore a checkpoint and return its step, or return 0 if there is none."""
    if not path.exists():
        return 0
    stored = load_arrays(path, _KIND)
    owners: dict[str, dict[str, torch.Tensor]] = {}
    for key, array in stored.arrays.items():
        owner, name = key.split("/")
        owners.setdefault(owner, {})[name] = torch.from_numpy(array)
    network.load_state_dict(owners.pop("network"))
    if optimizer is not None:
        state = {int(index): values for index, values in owners.items()}
        optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
    return int(stored.header["step"])
