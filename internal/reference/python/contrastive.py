"""A tiny contrastive predictability model, with its readout of attributes."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

import reference

EMBEDDING, CONCEPTS, CONCEPT_WIDTH, RULE_WIDTH = 10, 3, 2, 8
PUZZLES, PANELS, PLACES, LEVELS = 2, 11, 3, [4, 2]


def chain(layers: dict[str, nn.Module]) -> nn.Sequential:
    sequence = nn.Sequential()
    for name, layer in layers.items():
        sequence.add_module(name, layer)
    return sequence


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.mlp = chain({"up": nn.Linear(width, width), "relu": nn.ReLU(), "down": nn.Linear(width, width)})

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = x + self.mlp(self.norm(x))
        return y


def convolution(channels: int, out: int, stride: int) -> nn.Sequential:
    conv = nn.Conv2d(channels, out, 2 * stride, stride, stride // 2, bias=False)
    return chain({"conv": conv, "norm": nn.BatchNorm2d(out), "relu": nn.ReLU()})


convolutions = nn.Sequential(convolution(1, 2, 4), convolution(2, 4, 2), convolution(4, 8, 2))
embedding = chain(
    {"in": nn.Linear(2 * 2 * 8, EMBEDDING), "blocks": nn.Sequential(Block(EMBEDDING)), "norm": nn.LayerNorm(EMBEDDING)}
)
concepts = chain(
    {
        "split": nn.Linear(EMBEDDING, CONCEPTS * CONCEPT_WIDTH, bias=False),
        "norm": nn.BatchNorm1d(CONCEPTS * CONCEPT_WIDTH),
    }
)
relation = chain(
    {
        "in": nn.Linear(3 * CONCEPT_WIDTH, RULE_WIDTH),
        "relu": nn.ReLU(),
        "hidden": nn.Linear(RULE_WIDTH, RULE_WIDTH),
        "second_relu": nn.ReLU(),
        "out": nn.Linear(RULE_WIDTH, RULE_WIDTH // 2),
        "norm": nn.LayerNorm(RULE_WIDTH // 2),
    }
)
rule = nn.ModuleDict(
    {
        "given_gap": nn.Linear(RULE_WIDTH // 2, RULE_WIDTH),
        "last_gap": nn.Linear(RULE_WIDTH // 2, RULE_WIDTH, bias=False),
        "blocks": nn.Sequential(Block(RULE_WIDTH), Block(RULE_WIDTH)),
        "norm": nn.LayerNorm(RULE_WIDTH),
        "score": nn.Linear(RULE_WIDTH, 1, bias=False),
    }
)
heads = nn.ModuleList(nn.Linear(EMBEDDING, PLACES * levels) for levels in LEVELS)
model = nn.ModuleDict(
    {
        "convolutions": convolutions,
        "embedding": embedding,
        "concepts": concepts,
        "relation": relation,
        "rule": rule,
        "heads": heads,
    }
)
panels = torch.rand(PUZZLES * PANELS, 32, 32, 1)
labels = [torch.randint(-1, levels, (PUZZLES * PANELS * PLACES,)) for levels in LEVELS]


def score(x: Tensor, candidate: int) -> Tensor:
    """Scores one candidate of each puzzle, from x [puzzles, concepts, panels, concept width]."""
    first, second, last = (relation(x[:, :, row].flatten(2)) for row in [[0, 1, 2], [3, 4, 5], [6, 7, candidate]])
    gaps = rule["given_gap"]((first - second) ** 2) + rule["last_gap"]((last - (first + second) / 2) ** 2)
    scores: Tensor = rule["score"](rule["norm"](rule["blocks"](gaps))).sum(1) / CONCEPTS**0.5
    return scores


def loss() -> Tensor:
    embeddings = embedding(convolutions(panels.permute(0, 3, 1, 2)).permute(0, 2, 3, 1).flatten(1))
    x = concepts(embeddings).view(PUZZLES, PANELS, CONCEPTS, CONCEPT_WIDTH).transpose(1, 2)
    total = -torch.cat([score(x, candidate) for candidate in range(8, PANELS)], 1).log_softmax(1)[:, 0].mean()
    for head, levels in zip(heads, labels, strict=True):
        total = total + F.cross_entropy(head(embeddings).view(len(levels), -1), levels, ignore_index=-1)
    return total


inputs = {"panels": panels, "first": labels[0], "second": labels[1]}
reference.replay("nn/contrastive/tiny", model, inputs, loss, rate=0.003)
