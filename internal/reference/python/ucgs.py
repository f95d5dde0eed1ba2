"""A tiny UCGS-T, which predicts two of the four panels of each puzzle, and decodes two more with no prediction."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

import reference
from vqvae import CODE_WIDTH, CODES, VQVAE

WIDTH, CONCEPTS, POSITIONS, TOKENS = 8, 3, 5, 4


class PatchEmbedding(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.positions = nn.Parameter(torch.randn(TOKENS, CODE_WIDTH))
        self.norm, self.hidden = nn.LayerNorm(2 * CODE_WIDTH), nn.Linear(2 * CODE_WIDTH, WIDTH)
        self.out = nn.Linear(WIDTH, WIDTH)

    def forward(self, codes: Tensor) -> Tensor:
        y: Tensor = self.out(self.hidden(self.norm(torch.cat([codes, self.positions.expand_as(codes)], -1))).relu())
        return y


class Stack(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.blocks, self.norm = reference.blocks(2, WIDTH, 2, 12, "relu", cross=True), nn.LayerNorm(WIDTH)

    def decode(self, x: Tensor, memory: Tensor, mask: Tensor | None = None) -> Tensor:
        for block in self.blocks:
            x = block(x, memory, tgt_mask=mask)
        y: Tensor = self.norm(x)
        return y


class PatchEncoder(Stack):
    def __init__(self) -> None:
        super().__init__()
        self.slots, self.embed = nn.Parameter(torch.randn(CONCEPTS, WIDTH)), PatchEmbedding()

    def forward(self, codes: Tensor) -> Tensor:
        return self.decode(self.slots.expand(len(codes), -1, -1), self.embed(codes))


class ConceptEncoder(Stack):
    def __init__(self) -> None:
        super().__init__()
        self.positions = nn.Embedding(POSITIONS, CODE_WIDTH)
        self.context, self.query = nn.Linear(WIDTH + CODE_WIDTH, WIDTH), nn.Linear(CODE_WIDTH, WIDTH)

    def forward(self, concepts: Tensor, missing: int) -> Tensor:
        """Maps one puzzle's [panels, concepts, width] to the missing panel's [1, concepts, width]."""
        given = [i for i in range(len(concepts)) if i != missing]
        where = self.positions.weight[given].expand(CONCEPTS, -1, -1)
        memory = self.context(torch.cat([concepts[given].transpose(0, 1), where], -1))
        return self.decode(self.query(self.positions.weight[missing]).expand(CONCEPTS, 1, -1), memory).transpose(0, 1)


class PatchDecoder(Stack):
    def __init__(self) -> None:
        super().__init__()
        self.start, self.embed = nn.Parameter(torch.randn(1, CODE_WIDTH)), PatchEmbedding()
        self.concepts, self.head = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, CODES, bias=False)
        self.nothing = nn.Parameter(torch.randn(CONCEPTS, WIDTH))
        self.likeness = nn.ModuleList([nn.Linear(CODE_WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH, bias=False)])

    def forward(self, predicted: Tensor, codes: Tensor, codebook: Tensor) -> Tensor:
        x = self.embed(torch.cat([self.start, codes[:-1]]).unsqueeze(0))
        causal = nn.Transformer.generate_square_subsequent_mask(TOKENS)
        y = self.decode(x, self.concepts(predicted), causal)[0]
        logits: Tensor = self.head(y) + y @ self.likeness[1](self.likeness[0](codebook).relu()).T
        return logits


tokenizer, patches, concepts, decoder = VQVAE(), PatchEncoder(), ConceptEncoder(), PatchDecoder()
model = nn.ModuleDict(
    {"tokenizer": tokenizer, "patch_encoder": patches, "concept_encoder": concepts, "patch_decoder": decoder}
)
tokens, hidden = torch.randint(CODES, (3, 4, TOKENS)), [1, 3]


def loss() -> Tensor:
    raw = tokenizer.quantizer["codebook"].detach()
    codebook = (raw - raw.mean(0)) / raw.std(0, correction=0)
    losses = []
    for puzzle in tokens:
        codes = codebook[puzzle]
        own = patches(codes)
        prompts = [(concepts(own, i), i) for i in hidden] + [(own[:1], 0), (decoder.nothing.unsqueeze(0), 2)]
        losses += [F.cross_entropy(decoder(prompt, codes[i], codebook), puzzle[i]) for prompt, i in prompts]
    return torch.stack(losses).mean()


reference.replay("nn/ucgs/tiny", model, {"tokens": tokens, "hidden": torch.tensor(hidden)}, loss)
