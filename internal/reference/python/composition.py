"""The models of composition: the ViT, the text encoder, CLIP with each image tower, and the policy."""

import torch
from torch import Tensor, nn
from torch.nn import functional

import reference

WIDTH = 8
TOKENS = torch.tensor([[0, 3, 1, 4], [0, 2, -1, -1], [0, -1, -1, -1], [0, 5, 5, -1]])  # -1 pads


class Encoder(nn.Module):
    def __init__(self, layers: int) -> None:
        super().__init__()
        self.blocks = reference.blocks(layers, WIDTH, 2, 12, "gelu")

    def forward(self, x: Tensor, padding: Tensor | None = None) -> Tensor:
        for block in self.blocks:
            x = block(x, src_key_padding_mask=padding)
        return x


class ViT(nn.Module):
    """Reads 8×8 images in four patches."""

    def __init__(self, channels: int, class_token: bool) -> None:
        super().__init__()
        self.stem = nn.Conv2d(channels, WIDTH, 4, 4)
        self.register_parameter("class", nn.Parameter(torch.randn(1, WIDTH)) if class_token else None)
        self.positions = nn.Parameter(torch.randn(4 + class_token, WIDTH))
        self.encoder, self.norm, self.class_token = Encoder(2), nn.LayerNorm(WIDTH), class_token

    def encode(self, images: Tensor) -> Tensor:
        x = self.stem(images.permute(0, 3, 1, 2)).flatten(2).mT
        if self.class_token:
            x = torch.cat([self.get_parameter("class").expand(len(x), 1, WIDTH), x], 1)
        return self.encoder.forward(x + self.positions)

    def forward(self, images: Tensor) -> Tensor:
        x = self.encode(images)
        return self.norm.forward(x[:, 0] if self.class_token else x.mean(1))


class Text(nn.Module):
    def __init__(self, layers: int) -> None:
        super().__init__()
        self.words, self.encoder, self.norm = nn.Embedding(6, WIDTH), Encoder(layers), nn.LayerNorm(WIDTH)
        self.positions = nn.Parameter(torch.randn(17, WIDTH)) if layers else None

    def forward(self, tokens: Tensor) -> Tensor:
        x, present = self.words(tokens.clamp(min=0)), (tokens >= 0)[..., None]
        if self.positions is not None:
            x = self.encoder(x + self.positions[: tokens.shape[1]], tokens < 0)
        return self.norm.forward((x * present).sum(1) / present.sum(1))


class CNN(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.ModuleDict({"conv": nn.Conv2d(before, after, 3, stride, 1, bias=False), "norm": nn.BatchNorm2d(after)})
            for before, after, stride in [(1, 3, 2), (3, 4, 1), (4, 2, 2)]
        )

    def forward(self, images: Tensor) -> Tensor:
        x = images.permute(0, 3, 1, 2)
        for layer in self.layers:
            x = layer.get_submodule("norm")(layer.get_submodule("conv")(x)).relu()
        return x.permute(0, 2, 3, 1).flatten(1)


class CLIP(nn.Module):
    def __init__(self, image: nn.Module) -> None:
        super().__init__()
        self.image, self.text = image, Text(0)
        self.image_projection, self.text_projection = nn.Linear(WIDTH, 5), nn.Linear(WIDTH, 5)
        self.threshold = nn.Parameter(torch.tensor([0.5]))

    def forward(self, silhouettes: Tensor) -> Tensor:
        """Takes two genuine figures, then two generated ones. TOKENS is two sets of their labels."""
        genuine, generated = functional.normalize(self.image_projection(self.image(silhouettes))).chunk(2)
        sets = functional.normalize(self.text_projection(self.text(TOKENS))).chunk(2)
        loss = torch.zeros(())
        for texts in sets:
            logits, partners = texts @ genuine.T / 0.25, torch.arange(2)
            loss = (
                loss + (functional.cross_entropy(logits, partners) + functional.cross_entropy(logits.T, partners)) / 2
            )
        for images, target in [(genuine, torch.ones(2)), (generated, torch.zeros(2))]:
            logits = ((images * sets[0]).sum(1) - self.threshold) / 0.25
            loss = loss + functional.binary_cross_entropy_with_logits(logits, target)
        return loss


class Policy(nn.Module):
    """Rates 3 shapes at 2×2 cells of each patch, for a game of 7 actions and 2 kinds."""

    def __init__(self) -> None:
        super().__init__()
        self.text, self.board, self.goal = Text(0), ViT(3, class_token=False), nn.Linear(WIDTH + 4, WIDTH)
        self.fusion, self.norm, self.ratings = Encoder(1), nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 12, bias=False)
        self.habits = nn.Parameter(torch.zeros(7))
        self.value = nn.ModuleDict({"up": nn.Linear(WIDTH, WIDTH), "down": nn.Linear(WIDTH, 1)})

    def forward(self, boards: Tensor) -> Tensor:
        stock = torch.tensor([[1, 1.5, 0, 0], [1, 0.5, 1, 1]])  # of 3 and 0 pieces, and of 1 and 2
        goal = self.goal(torch.cat([self.text(TOKENS[:2]), stock], 1))[:, None]
        x = self.norm(self.fusion(torch.cat([goal, self.board.norm(self.board.encode(boards)) + goal], 1)))
        grid = self.ratings(x[:, 1:]).view(2, 2, 2, 2, 2, 3).transpose(2, 3).reshape(2, 4, 4, 3)  # [batch, y, x, shape]
        loss = functional.mse_loss(
            self.value["down"](functional.gelu(self.value["up"](x[:, 0])))[:, 0], torch.tensor([0.5, -1])
        )
        # Each move is (action, shape, x, y), and the second is the one to learn.
        for i, moves in enumerate([[(0, 0, 0, 0), (2, 1, 3, 1), (6, 2, 1, 2)], [(2, 2, 2, 3), (5, 0, 3, 3)]]):
            logits = torch.stack([grid[i, y, x, shape] + 8 * self.habits[action] for action, shape, x, y in moves])
            loss = loss - logits.log_softmax(0)[1] / 2
        return loss


def regress(target: str, model: nn.Module, x: Tensor) -> None:
    wanted = torch.randn(len(x), WIDTH)
    reference.replay(target, model, {"x": x, "wanted": wanted}, lambda: functional.mse_loss(model(x), wanted))


def descend(target: str, model: nn.Module, x: Tensor) -> None:
    reference.replay(target, model, {"x": x}, lambda: model(x), rate=0.003)


regress("nn/vit/class", ViT(3, class_token=True), torch.randn(3, 8, 8, 3))
regress("nn/vit/mean", ViT(3, class_token=False), torch.randn(3, 8, 8, 3))
regress("nn/text/layers0", Text(0), TOKENS)
regress("nn/text/layers2", Text(2), TOKENS)
descend("nn/clip/cnn", CLIP(CNN()), torch.rand(4, 8, 8, 1))
descend("nn/clip/vit", CLIP(ViT(1, class_token=True)), torch.rand(4, 8, 8, 1))
descend("nn/policy/policy", Policy(), torch.rand(2, 8, 8, 3))
