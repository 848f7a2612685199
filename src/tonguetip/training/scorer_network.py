"""The scorer: each phone's evidence, read in the light of its word and of its passage."""

import torch
from torch import Tensor, nn

from tonguetip.assessment.evidence import Evidence
from tonguetip.assessment.scorer import SENTENCE_SCORES

_WIDTH = 96
_EMBEDDING = 24
_VECTOR = 32
_SUMMARIES = 10
_OUT_OF_REACH = -40.0


def _perceptron(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, outputs))


class ScorerNetwork(nn.Module):
    """Takes the `Evidence` arrays with a batch axis first. Padding has the expected class 0.

    Encoder vectors tell who is speaking, so a scorer that learns from few voices does without.
    """

    def __init__(self, like: Evidence, *, uses_vectors: bool) -> None:
        super().__init__()
        self.vector_weight = float(uses_vectors)
        classes, width = like.by_ctc.shape[1], like.vectors.shape[1]
        self.expected = nn.Embedding(classes, _EMBEDDING)
        self.heard = nn.Linear(3 * classes, _EMBEDDING)
        self.gain = nn.Embedding(classes, _VECTOR)
        self.vector = nn.Sequential(nn.Dropout(0.2), nn.Linear(width, _VECTOR))
        inputs = 3 * _EMBEDDING + 2 * _VECTOR + _SUMMARIES + like.measures.shape[1]
        self.phone = _perceptron(inputs, _WIDTH)
        self.near = nn.Linear(3 * _WIDTH, _WIDTH // 2)
        self.whole = _perceptron(_WIDTH + _SUMMARIES + len(like.passage), _WIDTH // 2)
        self.phone_head = _perceptron(2 * _WIDTH + _SUMMARIES, 2)
        self.word_head = _perceptron(_WIDTH + _WIDTH // 2 + 4, 2)
        self.passage_head = _perceptron(
            _WIDTH // 2 + len(like.passage) + 4, len(SENTENCE_SCORES) + 1
        )
        self.dropout = nn.Dropout(0.1)

    def forward(
        self,
        expected: Tensor,
        words: Tensor,
        correct: Tensor,
        by_ctc: Tensor,
        by_frames: Tensor,
        vectors: Tensor,
        measures: Tensor,
        passage: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """Logits: (batch, phones, 4) and (batch, 5), in the order of `Opinion`'s fields."""
        present = (expected > 0).float().unsqueeze(2)
        same_word = (words.unsqueeze(1) == words.unsqueeze(2)).float() * present.transpose(1, 2)
        word_mean = same_word / same_word.sum(dim=2, keepdim=True).clamp(min=1)
        mean = present.transpose(1, 2) / present.sum(dim=1, keepdim=True)

        summaries = torch.cat([_summaries(x, expected, correct) for x in (by_ctc, by_frames)], 2)
        embedding = self.expected(expected) / 2
        heard = self.heard(torch.cat([(by_ctc / 2).exp(), (by_frames / 2).exp(), correct], 2))
        vector = self.vector(vectors) * self.vector_weight
        own = [embedding, heard, embedding * heard, vector, vector * self.gain(expected) / 2]
        phone = self.dropout(self.phone(torch.cat([*own, summaries, measures], 2))) * present

        word, padded = word_mean @ phone, nn.functional.pad(phone, (0, 0, 1, 1))
        near = self.near(torch.cat([padded[:, :-2], padded[:, 2:], word], 2))
        passage = passage.unsqueeze(1)
        whole = self.whole(torch.cat([mean @ phone, mean @ summaries, passage], 2))
        around = whole.expand(-1, phone.shape[1], -1)
        by_phone = self.phone_head(torch.cat([phone, near, around, summaries], 2))

        judged = by_phone.sigmoid()
        judged = 3 * torch.cat([judged, judged * (1 - judged)], 2)
        by_word = self.word_head(torch.cat([word, around, word_mean @ judged], 2))
        by_passage = self.passage_head(torch.cat([whole, passage, mean @ judged], 2))
        return torch.cat([by_phone, by_word], 2), by_passage[:, 0]


def _summaries(log_posteriors: Tensor, expected: Tensor, correct: Tensor) -> Tensor:
    """The expected class, all correct ones and all others, alone and against each other."""
    own = log_posteriors.gather(2, expected.unsqueeze(2))
    right = (log_posteriors + _OUT_OF_REACH * (1 - correct)).logsumexp(dim=2, keepdim=True)
    wrong = (log_posteriors + _OUT_OF_REACH * correct).logsumexp(dim=2, keepdim=True)
    values = [own / 4, wrong / 4, (right - wrong) / 5, (right - wrong).tanh(), (own - right) / 4]
    return torch.cat(values, 2).clamp(-4, 4)


class Committee(nn.Module):
    """Several scorers' mean, as probabilities and shares."""

    def __init__(self, members: list[ScorerNetwork]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, *evidence: Tensor) -> tuple[Tensor, Tensor]:
        """As `ScorerNetwork.forward`, but from 0 to 1."""
        phones, passages = zip(*(member(*evidence) for member in self.members), strict=True)
        return torch.stack(phones).sigmoid().mean(0), torch.stack(passages).sigmoid().mean(0)
