"""Stores PyTorch's results for the Go package internal/reference. Importing it seeds PyTorch."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn

ROOT = Path(__file__).resolve().parents[3]

torch.manual_seed(0)
torch.set_num_threads(1)

# Gestalt's names for the parts of PyTorch's layers.
PART_NAMES: dict[type[nn.Module], dict[str, str]] = {
    nn.MultiheadAttention: {"out_proj": "out"},
    nn.TransformerEncoderLayer: {
        "norm1": "attn_norm",
        "self_attn": "attn",
        "norm2": "mlp_norm",
        "linear1": "mlp.up",
        "linear2": "mlp.down",
    },
}
PART_NAMES[nn.TransformerDecoderLayer] = PART_NAMES[nn.TransformerEncoderLayer] | {
    "norm2": "cross_norm",
    "multihead_attn": "cross",
    "norm3": "mlp_norm",
}


def weights(module: nn.Module, prefix: str = "") -> Iterator[tuple[str, Tensor]]:
    """Yields a copy of each weight, with Gestalt's name and layout."""
    for name, stored in [*module.named_parameters(recurse=False), *module.named_buffers(recurse=False)]:
        value = stored.detach().clone()
        if name.startswith("in_proj_"):
            for part, third in zip("qkv", value.chunk(3), strict=True):
                yield f"{prefix}{part}.{name.removeprefix('in_proj_')}", third.t()
        elif name == "weight" and isinstance(module, nn.Linear):
            yield prefix + name, value.t()
        elif name == "weight" and isinstance(module, nn.Conv2d | nn.ConvTranspose2d):
            yield prefix + name, value.permute(2, 3, 1, 0)
        elif name != "num_batches_tracked":
            yield prefix + name, value
    for name, child in module.named_children():
        yield from weights(child, f"{prefix}{PART_NAMES.get(type(module), {}).get(name, name)}.")


def blocks(layers: int, width: int, heads: int, hidden: int, activation: str, cross: bool = False) -> nn.ModuleList:
    """Returns the blocks of an nn.Encoder or, with cross, of an nn.Decoder. Name the attribute "blocks"."""
    layer = nn.TransformerDecoderLayer if cross else nn.TransformerEncoderLayer
    return nn.ModuleList(
        layer(width, heads, hidden, dropout=0.0, activation=activation, batch_first=True, norm_first=True)
        for _ in range(layers)
    )


def jitter(model: nn.Module) -> None:
    """Moves every weight a little, since gains of one and biases of zero hide mistakes."""
    with torch.no_grad():
        for parameter in model.parameters():
            parameter.add_(0.1 * torch.randn_like(parameter))


def write(target: str, tensors: Mapping[str, Tensor], metadata: dict[str, str] | None = None) -> None:
    """Writes a target such as "nn/vit/tiny" to nn/vit/testdata/tiny.safetensors."""
    path = (ROOT / target).parent / "testdata" / f"{Path(target).name}.safetensors"
    path.parent.mkdir(exist_ok=True)
    save_file({name: value.detach().clone().contiguous() for name, value in tensors.items()}, path, metadata)


def save(target: str, values: Mapping[str, Tensor], initial: Mapping[str, Tensor] | None = None) -> None:
    """Writes values and initial weights for reference.Open. Images must have their channels last."""
    write(target, {f"value/{name}": value.float() for name, value in values.items()} | dict(initial or {}))


def descend(
    model: nn.Module, loss: Callable[[], Tensor], rate: float, weight_decay: float, clip: float
) -> dict[str, Tensor]:
    """Takes ten AdamW steps, and returns the values that File.Replay reads."""
    parameters = list(model.parameters())
    groups = [{"params": [p], "weight_decay": weight_decay if p.dim() > 1 else 0.0} for p in parameters]
    optimizer, losses = torch.optim.AdamW(groups, lr=rate), []
    for _ in range(10):
        optimizer.zero_grad()
        value = loss()
        value.backward()
        if clip:
            nn.utils.clip_grad_norm_(parameters, clip)
        optimizer.step()
        losses.append(value.item())
    record = {"losses": losses, "adam/rate": rate, "adam/weight_decay": weight_decay, "adam/clip": clip}
    return {name: torch.tensor(numbers) for name, numbers in record.items()}


def replay(
    target: str,
    model: nn.Module,
    inputs: Mapping[str, Tensor],
    loss: Callable[[], Tensor],
    rate: float = 0.01,
    weight_decay: float = 0.1,
    clip: float = 0.0,
) -> None:
    """Jitters a model, and saves its weights, its inputs and the losses of ten AdamW steps for File.Replay."""
    jitter(model)
    initial = dict(weights(model))
    save(target, {**inputs} | descend(model, loss, rate, weight_decay, clip), initial)
