"""A tiny contrastive predictability model, which predicts one gap at a time."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

import reference

SIDE, CHANNELS, EMBEDDING, CONCEPTS, VALUE, WIDTH, GUESSES = 32, 2, 10, 3, 2, 8, 2
CELL, PATCH, PANELS = 4 * CHANNELS, SIDE // 16, 11
# The number of positions and the missing one: two matrices, an analogy and a set.
GAPS = [(9, 8), (9, 3), (6, 1), (4, 2)]


def chain(layers: dict[str, nn.Module]) -> nn.Sequential:
    sequence = nn.Sequential()
    for name, layer in layers.items():
        sequence.add_module(name, layer)
    return sequence


def feed_forward(width: int) -> nn.Sequential:
    return chain({"up": nn.Linear(width, width), "relu": nn.ReLU(), "down": nn.Linear(width, width)})


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm, self.mlp = nn.LayerNorm(width), feed_forward(width)

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = x + self.mlp(self.norm(x))
        return y


def blocks(count: int, width: int) -> dict[str, nn.Module]:
    return {"blocks": nn.Sequential(*(Block(width) for _ in range(count))), "norm": nn.LayerNorm(width)}


def convolution(channels: int, out: int, pad: int) -> nn.Sequential:
    conv = nn.Conv2d(channels, out, 4, 2, pad, bias=False)
    return chain({"conv": conv, "norm": nn.BatchNorm2d(out), "relu": nn.ReLU()})


encoder = nn.ModuleDict(
    {
        "convolutions": nn.Sequential(convolution(1, 2, 1), convolution(2, 4, 1), convolution(4, CELL, 0)),
        "cell": nn.Linear(CELL, CELL),
        "embedding": nn.Linear(10 * CELL, EMBEDDING),
        **blocks(2, EMBEDDING),
        "split": nn.Linear(EMBEDDING, CONCEPTS * VALUE),
    }
)
places, identity = nn.Embedding(3, VALUE), nn.Parameter(torch.randn(CONCEPTS, WIDTH))
relation = {"in": nn.Linear(16 * VALUE, WIDTH), "relu": nn.ReLU(), "out": nn.Linear(WIDTH, WIDTH // 2)}
predictor = nn.ModuleDict(
    {
        "places": places,
        "relation": chain(relation),
        "rows": nn.Linear(WIDTH // 2 + 3 * VALUE, WIDTH, bias=False),
        "columns": nn.Linear(WIDTH // 2 + 3 * VALUE, WIDTH, bias=False),
        "set": nn.Linear(2 * VALUE, WIDTH, bias=False),
        "gist": nn.Linear(CONCEPTS * VALUE, WIDTH),
        "share": feed_forward(WIDTH),
        **blocks(2, WIDTH),
        "odds": nn.Linear(WIDTH, GUESSES),
        "mixing": nn.Linear(WIDTH, GUESSES * 7),
        "offset": nn.Linear(WIDTH, GUESSES * VALUE),
        "spread": nn.Linear(WIDTH, GUESSES * VALUE),
    }
)
predictor.register_parameter("identity", identity)
enlarge = nn.ModuleList([nn.ConvTranspose2d(CELL, 4, 4, 2), nn.ConvTranspose2d(4, CHANNELS, 4, 2, 1)])
decoder = nn.ModuleDict(
    {
        "embedding": nn.Linear(CONCEPTS * VALUE, EMBEDDING),
        **blocks(1, EMBEDDING),
        "cells": nn.Linear(EMBEDDING, 9 * CELL),
        "convolutions": enlarge,
        "pixels": nn.Linear(CHANNELS, PATCH * PATCH),
    }
)
panels = torch.rand(PANELS, SIDE, SIDE, 1)


def trunk(part: nn.ModuleDict, x: Tensor) -> Tensor:
    y: Tensor = part["norm"](part["blocks"](x))
    return y


def encode() -> Tensor:
    cells = encoder["cell"](encoder["convolutions"](panels.permute(0, 3, 1, 2)).flatten(2).mT).relu()
    x = encoder["embedding"](torch.cat([cells.flatten(1), cells.sum(1)], 1))
    return torch.tanh(encoder["split"](trunk(encoder, x))).view(PANELS, CONCEPTS, VALUE)


def decode(concepts: Tensor) -> Tensor:
    x = decoder["cells"](trunk(decoder, decoder["embedding"](concepts.flatten(1)))).relu()
    x = x.view(PANELS, 3, 3, CELL).permute(0, 3, 1, 2)
    for layer in enlarge:
        x = layer(x).relu()
    x = decoder["pixels"](x.permute(0, 2, 3, 1)).permute(0, 3, 1, 2)
    return F.pixel_shuffle(x, PATCH).permute(0, 2, 3, 1).sigmoid()


def along(grid: Tensor, own: int, place: int) -> tuple[Tensor, list[Tensor]]:
    """Returns the rule and the landmarks of grid [lines, 3, concepts, value], whose [own, place] is missing."""
    others = [i for i in range(3) if i != place]
    mates, whole = list(grid[own, others]), [line for i, line in enumerate(grid) if i != own]
    rules = []
    for line in whole:
        five = [*line[[*others, place]], *mates]
        distances = [(five[i] - five[j]) ** 2 for i in range(5) for j in range(i)]
        x = torch.cat([*five, *distances, places.weight[place].expand(CONCEPTS, VALUE)], 1)
        rules.append(predictor["relation"](x).relu())
    return torch.stack(rules).mean(0), [*mates, torch.stack(whole).sum(1).mean(0)]


def scores(concepts: Tensor, positions: int, missing: int) -> Tensor:
    """Returns log p of every panel at the missing position among the first few."""
    given = concepts[[i for i in range(positions) if i != missing]]
    mean = given.mean(0)
    x = predictor["set"](torch.cat([mean, given.var(0, correction=0)], 1)) + identity
    landmarks = [mean]
    for view, seen in [("rows", positions in (6, 9)), ("columns", positions == 9)]:
        marks = [torch.zeros_like(mean)] * 3
        if seen:
            grid, (row, column) = concepts[:positions].unflatten(0, (-1, 3)), divmod(missing, 3)
            rule, marks = along(grid, row, column) if view == "rows" else along(grid.transpose(0, 1), column, row)
            x = x + predictor[view](torch.cat([rule, *marks], 1))
        landmarks += marks
    x = trunk(predictor, x + predictor["share"](x.relu().mean(0)) + predictor["gist"](mean.flatten()))

    mixing, offset, spread = (predictor[name](x).view(CONCEPTS, GUESSES, -1) for name in ["mixing", "offset", "spread"])
    means, spreads = mixing @ torch.stack(landmarks, 1) + offset, 0.35 * 4 ** spread.sigmoid()
    errors = (concepts[:, :, None] - means) / spreads
    guesses = (-(errors**2) / 2 - (spreads * math.sqrt(2 * math.pi)).log()).sum(-1)
    return torch.logsumexp(guesses + predictor["odds"](x).log_softmax(-1), -1).sum(-1)


def loss() -> Tensor:
    concepts = encode()
    total = F.mse_loss(decode(concepts), panels)
    for positions, missing in GAPS:
        each = scores(concepts, positions, missing)
        total = total - each.log_softmax(0)[missing] - 0.1 * each[missing]
    return total


model = nn.ModuleDict({"encoder": encoder, "predictor": predictor, "decoder": decoder})
reference.replay("nn/contrastive/tiny", model, {"panels": panels}, loss, rate=0.003)
