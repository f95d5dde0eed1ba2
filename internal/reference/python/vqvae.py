"""A tiny VQ-VAE with the layers of the UCGS paper's appendix B.1."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

import reference

WIDTH, HIDDEN, CODES, CODE_WIDTH = 6, 2, 7, 4


class Residual(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.squeeze, self.expand = nn.Conv2d(WIDTH, HIDDEN, 3, padding=1), nn.Conv2d(HIDDEN, WIDTH, 1)

    def forward(self, x: Tensor) -> Tensor:
        correction: Tensor = self.expand(self.squeeze(x.relu()).relu())
        return x + correction


class Down(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.down = nn.Sequential(nn.Conv2d(channels, WIDTH // 2, 4, 2, 1), nn.Conv2d(WIDTH // 2, WIDTH, 4, 2, 1))
        self.mix = nn.Conv2d(WIDTH, WIDTH, 3, padding=1)
        self.residuals = nn.Sequential(Residual(), Residual())

    def forward(self, x: Tensor) -> Tensor:
        return F.relu(self.residuals(self.mix(self.down[1](self.down[0](x).relu()).relu())))


class Up(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.residuals = nn.Sequential(Residual(), Residual())
        self.up = nn.ModuleList(
            nn.ConvTranspose2d(a, b, 4, 2, 1) for a, b in [(WIDTH, WIDTH // 2), (WIDTH // 2, channels)]
        )

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.up[1](self.up[0](self.residuals(x).relu()).relu())
        return y


class VQVAE(nn.Module):
    """Turns 32×32 grey pixels into 2×2 tokens."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder, self.decoder = nn.Sequential(), nn.Sequential()
        self.encoder.add_module("fine", Down(1))
        self.encoder.add_module("coarse", Down(WIDTH))
        self.encoder.add_module("out", nn.Conv2d(WIDTH, CODE_WIDTH, 1))
        self.decoder.add_module("in", nn.Conv2d(CODE_WIDTH, WIDTH, 3, padding=1))
        self.decoder.add_module("relu", nn.ReLU())
        self.decoder.add_module("coarse", Up(WIDTH))
        self.decoder.add_module("fine", Up(1))
        self.quantizer = nn.ParameterDict({"codebook": nn.Parameter(0.3 * torch.randn(CODES, CODE_WIDTH))})

    def forward(self, images: Tensor) -> Tensor:
        x, codebook = images.permute(0, 3, 1, 2), self.quantizer["codebook"]
        z = self.encoder(x).permute(0, 2, 3, 1)
        codes = codebook[(z.unsqueeze(-2) - codebook).square().sum(-1).argmin(-1)]
        y = self.decoder((z + (codes - z).detach()).permute(0, 3, 1, 2))
        return F.mse_loss(y, x) + F.mse_loss(codes, z.detach()) + 0.25 * F.mse_loss(z, codes.detach())


if __name__ == "__main__":
    model, images = VQVAE(), torch.rand(2, 32, 32, 1)
    reference.replay("nn/vqvae/tiny", model, {"images": images}, lambda: model(images))
