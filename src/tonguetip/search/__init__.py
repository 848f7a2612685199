"""Search over graphs of states. It sees a matrix of log-likelihoods and nothing of the models."""

from tonguetip.search.decode import Path, Posteriors, forward_backward, viterbi
from tonguetip.search.graph import Graph, GraphBuilder

__all__ = ["Graph", "GraphBuilder", "Path", "Posteriors", "forward_backward", "viterbi"]
