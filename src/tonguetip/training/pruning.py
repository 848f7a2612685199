"""Making the network's feed-forward layers narrower, and so faster."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from tonguetip.training.network import Layer, Network

_RIDGE = 1e-3


@torch.no_grad()
def prune(network: Network, mel: Sequence[Tensor], units: int) -> None:
    """Keep the ``units`` hidden units of each layer that add most to its output on ``mel``.

    Their output weights are fitted by least squares to stand in for the others too. Layers are
    pruned from the bottom, so that each sees what the pruned ones below it give.
    """
    network.eval()
    for layer in network.modules():
        if isinstance(layer, Layer):
            _narrow(layer, _hidden(network, layer, mel), units)


def _hidden(network: Network, layer: Layer, mel: Sequence[Tensor]) -> Tensor:
    seen: list[Tensor] = []
    with layer.feed_out.register_forward_pre_hook(lambda _, x: seen.append(x[0].flatten(0, 1))):
        for batch in mel:
            network(batch)
    return torch.cat(seen)


def _narrow(layer: Layer, hidden: Tensor, units: int) -> None:
    weight, mean, covariance = layer.feed_out.weight, hidden.mean(dim=0), hidden.T.cov()
    kept = (covariance.diagonal() * weight.square().sum(dim=0)).topk(units).indices
    ridge = _RIDGE * covariance.diagonal()[kept].median() * torch.eye(units)
    fitted = weight @ torch.linalg.solve(covariance[kept][:, kept] + ridge, covariance[kept]).T
    bias = layer.feed_out.bias + weight @ mean - fitted @ mean[kept]
    layer.feed_in = _linear(layer.feed_in.weight[kept], layer.feed_in.bias[kept])
    layer.feed_out = _linear(fitted, bias)


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    linear = nn.Linear(weight.shape[1], weight.shape[0])
    linear.load_state_dict({"weight": weight, "bias": bias})
    return linear
