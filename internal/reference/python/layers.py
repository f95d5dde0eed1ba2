"""The layers and losses of package nn, and a file in each floating-point type."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

import reference


def convolutions() -> None:
    model = nn.Sequential(
        nn.Conv2d(2, 3, 3, 1, 1, bias=False),
        nn.BatchNorm2d(3, eps=1e-5),
        nn.GELU(),
        nn.Conv2d(3, 4, 4, 2, 1),
        nn.ReLU(),
        nn.ConvTranspose2d(4, 2, 4, 2, 1),
    )
    images = torch.randn(2, 4, 6, 2)

    def redraw() -> Tensor:
        drawn: Tensor = model(images.permute(0, 3, 1, 2))
        return drawn.permute(0, 2, 3, 1)

    reference.replay("nn/convolutions", model, {"images": images}, lambda: F.mse_loss(redraw(), images))
    model.eval()
    reference.save("nn/convolutions_trained", {"redrawn": redraw(), **dict(reference.weights(model[1]))})


def transformer() -> None:
    embed, norm, head = nn.Embedding(5, 6), nn.LayerNorm(6), nn.Linear(6, 5, bias=False)
    encoder, decoder = reference.blocks(2, 6, 2, 7, "gelu"), reference.blocks(2, 6, 3, 7, "relu", cross=True)
    stacks = {"encoder": nn.ModuleDict({"blocks": encoder}), "decoder": nn.ModuleDict({"blocks": decoder})}
    model = nn.ModuleDict({"embed": embed, "norm": norm, "head": head, **stacks})
    source, target, lengths = torch.randint(5, (2, 4)), torch.randint(5, (2, 3)), torch.tensor([4, 2])
    labels, padding = torch.tensor([1, 4, 0, 2, 3, -1]), torch.arange(4) >= lengths[:, None]

    def loss() -> Tensor:
        memory, x = embed(source), embed(target)
        for block in encoder:
            memory = block(memory, src_key_padding_mask=padding)
        for block in decoder:
            x = block(x, memory, nn.Transformer.generate_square_subsequent_mask(3), memory_key_padding_mask=padding)
        return F.cross_entropy(head(norm(x)).flatten(0, 1), labels, ignore_index=-1)

    inputs = {"source": source, "target": target, "lengths": lengths, "labels": labels}
    reference.replay("nn/transformer", model, inputs, loss)


def losses() -> None:
    x, target = (3 * torch.randn(2, 3, 5)).requires_grad_(), torch.randn(2, 3, 5).softmax(-1)
    values = {"x": x, "target": target}
    for name, loss in {
        "MSE": F.mse_loss(x, target),
        "BinaryCrossEntropy": F.binary_cross_entropy_with_logits(x, target),
        "SoftCrossEntropy": F.cross_entropy(x.flatten(0, 1), target.flatten(0, 1)),
        "Unit": (F.normalize(x, dim=-1) * target).sum(),
    }.items():
        values |= {name: loss, f"{name}/gradient": torch.autograd.grad(loss, x)[0]}
    reference.save("nn/losses", values)


class Quantizer(nn.Module):
    """Van den Oord et al. (2017): codes learn by gradient or, with a decay, as running means (their appendix A.1)."""

    def __init__(self, decay: float) -> None:
        super().__init__()
        self.decay, self.sums = decay, torch.zeros(6, 3)
        self.codebook = nn.Parameter(0.5 * torch.randn(6, 3), requires_grad=not decay)
        self.use = nn.Buffer(torch.zeros(6, 1)) if decay else torch.zeros(6, 1)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        indices = torch.cdist(x, self.codebook).argmin(-1)
        codes = self.codebook[indices]
        loss = 0.25 * F.mse_loss(x, codes.detach())
        if self.decay:
            chosen = F.one_hot(indices, 6).float()
            self.use.lerp_(chosen.sum(0)[:, None], 1 - self.decay)
            self.sums.lerp_(chosen.T @ x.detach(), 1 - self.decay)
            self.codebook.copy_(torch.where(self.use > 0, self.sums / self.use, self.codebook))
        else:
            loss = loss + F.mse_loss(codes, x.detach())
        return x + (codes - x).detach(), loss


def quantizer(name: str, decay: float) -> None:
    model = nn.ModuleDict({"encode": nn.Linear(4, 3), "codes": Quantizer(decay), "decode": nn.Linear(3, 4)})
    x = torch.randn(11, 4)

    def loss() -> Tensor:
        codes, commitment = model["codes"](model["encode"](x))
        return torch.add(F.mse_loss(model["decode"](codes), x), commitment)

    reference.replay(f"nn/{name}", model, {"x": x}, loss)


def types() -> None:
    values = torch.tensor([[0, -1.5, 2**-24], [49152, 0.09375, -torch.inf]])
    dtypes = {"F16": torch.float16, "BF16": torch.bfloat16, "F32": torch.float32, "F64": torch.float64}
    tensors = {name: values.to(dtype) for name, dtype in dtypes.items()}
    reference.write("nn/types", tensors | {"scalar": torch.tensor(2.5), "I64": torch.tensor([1])})


convolutions()
transformer()
losses()
quantizer("quantizer_gradient", 0)
quantizer("quantizer_mean", 0.75)
types()
