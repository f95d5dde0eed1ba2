"""References for nn/inception. It needs torchvision, and the path of timm/inception_v3.tv_in1k's model.safetensors."""

import sys
from importlib import import_module

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from reference import jitter, write

inception = import_module("torchvision.models.inception")  # which has no type hints


def layers() -> dict[str, Tensor]:
    x = torch.randn(2, 3, 7, 9)
    maps = {"x": x, "max": functional.max_pool2d(x, 3, 2), "average": functional.avg_pool2d(x, 3, 1, 1)}
    weights: dict[str, Tensor] = {}
    for name, (height, width) in {"row": (1, 7), "column": (3, 1), "square": (5, 5)}.items():
        layer = inception.BasicConv2d(3, 4, kernel_size=(height, width), padding=(height // 2, width // 2))
        jitter(layer)
        layer(3 * x + 1)  # moves the running statistics
        maps[name] = layer.eval()(x)
        weights |= {f"{name}.{key}": value for key, value in layer.state_dict().items() if value.is_floating_point()}
    return weights | {f"value/{name}": value.permute(0, 2, 3, 1) for name, value in maps.items()}


def published(path: str) -> dict[str, Tensor]:
    model = inception.Inception3(aux_logits=False, init_weights=False)
    model.load_state_dict({name: value for name, value in load_file(path).items() if not name.startswith("Aux")})
    model.fc = torch.nn.Identity()
    pixels = (torch.arange(299 * 299 * 3) ** 2 // 100_003 % 256 / 255).reshape(1, 299, 299, 3)
    return {"value/features": model.eval()(2 * pixels.permute(0, 3, 1, 2) - 1)}


with torch.no_grad():
    write("nn/inception/layers", layers())
    write("nn/inception/published", published(sys.argv[1]))
