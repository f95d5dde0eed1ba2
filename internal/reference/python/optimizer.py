"""AdamW on a small classifier, with and without clipping."""

import torch
from torch import nn

import reference


def record(target: str, clip: float) -> None:
    model = nn.ModuleDict({"hidden": nn.Linear(5, 7), "head": nn.Linear(7, 3)})
    x, labels = torch.randn(9, 5), torch.randint(3, (9,))

    def loss() -> torch.Tensor:
        return nn.functional.cross_entropy(model["head"](model["hidden"](x).tanh()), labels)

    reference.replay(target, model, {"x": x, "labels": labels}, loss, rate=0.1, weight_decay=0.3, clip=clip)


record("train/adamw", clip=0.0)
record("train/adamw_clipped", clip=0.2)
