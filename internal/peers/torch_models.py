"""The models that the benchmarks time. train/bench_test.go builds the same from Gestalt's layers."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor, nn


class Model(nn.Module):
    def inputs(self, batch: int) -> tuple[Tensor, ...]:
        raise NotImplementedError


class ResBlock(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.ReLU(),
            nn.Conv2d(128, 32, 3, padding=1),
            nn.ReLU(inplace=True),
            nn.Conv2d(32, 128, 1),
        )

    def forward(self, x: Tensor) -> Tensor:
        return torch.add(x, self.body(x))


def relu() -> nn.Module:
    return nn.ReLU(inplace=True)


def down(i: int, o: int) -> nn.Module:
    return nn.Conv2d(i, o, 4, 2, 1)


def up(i: int, o: int) -> nn.Module:
    return nn.ConvTranspose2d(i, o, 4, 2, 1)


def same(i: int, o: int) -> nn.Module:
    return nn.Conv2d(i, o, 3, 1, 1)


def res() -> list[nn.Module]:
    return [ResBlock(), ResBlock(), relu()]


class VQVAE(Model):
    """UCGS appendix B.1: a 128x128 image to 4x4 codes and back."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = nn.Sequential(
            down(3, 64),
            relu(),
            down(64, 64),
            relu(),
            down(64, 128),
            relu(),
            same(128, 128),
            *res(),
            down(128, 64),
            relu(),
            down(64, 128),
            relu(),
            same(128, 128),
            *res(),
            nn.Conv2d(128, 64, 1),
        )
        self.decoder = nn.Sequential(
            same(64, 128),
            relu(),
            *res(),
            up(128, 64),
            relu(),
            up(64, 128),
            *res(),
            up(128, 64),
            relu(),
            up(64, 64),
            relu(),
            up(64, 3),
        )
        self.codebook = nn.Parameter(torch.randn(512, 64) * 0.1)

    def inputs(self, batch: int) -> tuple[Tensor, ...]:
        return (torch.rand(batch, 3, 128, 128),)

    def forward(self, x: Tensor) -> Tensor:
        z = self.encoder(x).permute(0, 2, 3, 1).float()
        with torch.no_grad():
            distance = self.codebook.square().sum(1) - 2 * z @ self.codebook.T
        q = F.embedding(distance.argmin(-1), self.codebook)
        y = self.decoder((z + (q - z).detach()).permute(0, 3, 1, 2))
        return F.mse_loss(y.float(), x) + F.mse_loss(q, z.detach()) + 0.25 * F.mse_loss(z, q.detach())


class UCGS(Model):
    """Three 4-layer decoders: patches to slots, slots to concepts, to patches.

    8 context images of 16 codes each; 8 slots per image; for each slot one
    target query attends over the 8 images; 16 target codes, teacher-forced.
    """

    def __init__(self, d: int = 128, vocab: int = 512) -> None:
        super().__init__()

        def decoder() -> nn.Module:
            return nn.TransformerDecoder(
                nn.TransformerDecoderLayer(d, 8, 512, dropout=0.0, batch_first=True, norm_first=True),
                4,
            )

        self.patch_encoder = decoder()
        self.concept_encoder = decoder()
        self.patch_decoder = decoder()
        self.embed = nn.Embedding(vocab + 1, d)
        self.slots = nn.Parameter(torch.randn(8, d))
        self.patch_pos = nn.Parameter(torch.randn(16, d))
        self.panel_pos = nn.Parameter(torch.randn(9, d))
        self.head = nn.Linear(d, vocab, bias=False)
        self.register_buffer("mask", nn.Transformer.generate_square_subsequent_mask(16))

    def inputs(self, batch: int) -> tuple[Tensor, ...]:
        return (torch.randint(512, (batch, 8, 16)), torch.randint(512, (batch, 16)))

    def forward(self, context: Tensor, target: Tensor) -> Tensor:
        b = len(context)
        patches = (self.embed(context) + self.patch_pos).flatten(0, 1)
        slots = self.patch_encoder(self.slots.repeat(b * 8, 1, 1), patches)
        memory = slots.view(b, 8, 8, -1).transpose(1, 2) + self.panel_pos[:8]
        query = self.panel_pos[8:].repeat(b * 8, 1, 1)
        concepts = self.concept_encoder(query, memory.flatten(0, 1))
        shifted = F.pad(target[:, :-1], (1, 0), value=512)
        h = self.patch_decoder(
            self.embed(shifted) + self.patch_pos,
            concepts.view(b, 8, -1),
            tgt_mask=self.mask,
            tgt_is_causal=True,
        )
        return F.cross_entropy(self.head(h).flatten(0, 1), target.flatten())


class ViT(Model):
    """Pre-norm, GELU, mean-pooled. By default 64 tokens of a 32x32 image."""

    def __init__(
        self,
        size: int = 32,
        patch: int = 4,
        d: int = 128,
        heads: int = 8,
        layers: int = 4,
        out: int = 10,
        class_token: bool = False,
    ) -> None:
        super().__init__()
        self.size = size
        self.stem = nn.Conv2d(3, d, patch, patch)
        self.cls = nn.Parameter(torch.randn(1, 1, d)) if class_token else None
        self.pos = nn.Parameter(torch.randn((size // patch) ** 2 + class_token, d) * 0.02)
        self.blocks = nn.Sequential(
            *[
                nn.TransformerEncoderLayer(
                    d,
                    heads,
                    4 * d,
                    dropout=0.0,
                    activation="gelu",
                    batch_first=True,
                    norm_first=True,
                )
                for _ in range(layers)
            ]
        )
        self.head = nn.Sequential(nn.LayerNorm(d), nn.Linear(d, out))

    def inputs(self, batch: int) -> tuple[Tensor, ...]:
        return (torch.rand(batch, 3, self.size, self.size), torch.randint(10, (batch,)))

    def forward(self, x: Tensor, labels: Tensor | None = None) -> Tensor:
        h = self.stem(x).flatten(2).transpose(1, 2)
        if self.cls is not None:
            h = torch.cat([self.cls.expand(len(h), -1, -1), h], 1)
        h = self.blocks((h + self.pos).contiguous())
        y: Tensor = self.head(h.mean(1) if self.cls is None else h[:, 0])
        return y if labels is None else F.cross_entropy(y, labels)


# name: (constructor, default batch)
MODELS: dict[str, tuple[Callable[[], Model], int]] = {
    "vqvae": (VQVAE, 32),
    "ucgs": (UCGS, 32),
    "vit": (ViT, 64),
    "vit-odd": (lambda: ViT(28, d=100, heads=5), 32),
    "vit-long": (lambda: ViT(128), 2),
    "clip": (lambda: ViT(224, 32, 768, 12, 12, 512, class_token=True), 16),
}
