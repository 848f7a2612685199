import torch

from tonguetip.training.network import Network
from tonguetip.training.pruning import prune


def test_the_units_that_are_kept_stand_in_for_their_faint_copies():
    torch.manual_seed(0)
    network = Network(width=64, layers=2, units=32, languages=("en",)).eval()
    with torch.no_grad():
        for layer in network.layers:
            layer.feed_in.weight[16:] = layer.feed_in.weight[:16]
            layer.feed_in.bias[16:] = layer.feed_in.bias[:16]
            layer.feed_out.weight[:, 16:] *= 0.1
    fitted, unseen = 30 * torch.randn(2, 4, 200, 80)
    before = network(unseen)["vectors"]
    prune(network, [fitted], 16)
    assert [layer.feed_in.out_features for layer in network.layers] == [16, 16]
    assert torch.allclose(network(unseen)["vectors"], before, atol=0.01)
