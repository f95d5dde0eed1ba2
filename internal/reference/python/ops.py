"""The value and gradients of each row of autograd/table_test.go."""

import math
from collections.abc import Callable, Sequence

import torch
import torch.nn.functional as F
from torch import Tensor

import reference

type Op = Callable[..., Tensor]
type Shape = Sequence[int]

PADDING = torch.tensor([[[0, 0.5, -math.inf]], [[0, -math.inf, -math.inf]]], dtype=torch.float64)


def wave(phase: int, shape: Shape) -> Tensor:
    """Returns irregular values that the Go test can compute too, so that inputs need not be stored."""
    i = torch.arange(1, math.prod(shape) + 1, dtype=torch.float64)
    return torch.sin(0.37 * i * i + phase).reshape(shape)


def conv(f: Op, stride: int, pad: int) -> Op:
    return lambda x, w: f(x.permute(0, 3, 1, 2), w.permute(3, 2, 0, 1), None, stride, pad).permute(0, 2, 3, 1)


def fused(product: Op, activation: Op) -> Op:
    return lambda x, w, bias, residual: activation(product(x, w) + bias + residual)


def attention(heads: int, causal: bool = False, padded: bool = False) -> Op:
    def op(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        mask = torch.zeros(q.shape[1], k.shape[1], dtype=q.dtype)
        if causal:
            mask = torch.full_like(mask, -math.inf).triu(1 + k.shape[1] - q.shape[1])
        if padded:
            mask = mask + PADDING[:, None]
        q, k, v = (x.unflatten(2, (heads, x.shape[2] // heads)).transpose(1, 2) for x in (q, k, v))
        return F.scaled_dot_product_attention(q, k, v, mask).transpose(1, 2).flatten(2)

    return op


def cross_entropy(*labels: int) -> Op:
    target = torch.tensor(labels, dtype=torch.long)
    return lambda x: F.cross_entropy(x.reshape(-1, 5), target, ignore_index=-1, reduction="none").reshape(x.shape[:-1])


def layer_norm(x: Tensor, gain: Tensor, bias: Tensor) -> Tensor:
    return F.layer_norm(x, gain.shape, gain, bias, 0.1)


def batch_norm(x: Tensor, gain: Tensor, bias: Tensor) -> Tensor:
    return F.batch_norm(x.movedim(-1, 1), None, None, gain, bias, training=True, eps=0.1).movedim(1, -1)


TABLE: dict[str, tuple[list[Shape], Op]] = {
    "Add": ([[3, 5], [3, 5]], torch.add),
    "Add/broadcast": ([[2, 1, 3], [4, 1]], torch.add),
    "Add/twice": ([[5]], lambda x: x + x),
    "Add/empty": ([[0, 3], [3]], torch.add),
    "Sub": ([[3, 1], [3, 5]], torch.sub),
    "Sub/twice": ([[5]], lambda x: x - x),
    "Mul": ([[2, 3, 4], [3, 1]], torch.mul),
    "Mul/scalar": ([[], [19]], torch.mul),
    "Div": ([[3, 5], [5]], lambda x, y: x / (y + 2)),
    "Div/twice": ([[5]], lambda x: (x + 2) / (x + 2)),
    "MulAdd": ([[2, 1, 3], [3], [2, 1]], lambda x, scale, shift: x * scale + shift),
    "MulAdd/thrice": ([[5]], lambda x: x * x + x),
    "Affine": ([[2, 3]], lambda x: 3 * x - 1),
    "Scale": ([[2, 3]], lambda x: 3 * x),
    "Neg": ([[]], torch.neg),
    "Square": ([[2, 3]], torch.square),
    "Map": ([[2, 3]], torch.clone),
    "ReLU": ([[2, 9]], torch.relu),
    "GELU": ([[2, 9]], lambda x: F.gelu(4 * x)),
    "Sigmoid": ([[2, 9]], torch.sigmoid),
    "Tanh": ([[2, 9]], torch.tanh),
    "Tanh/empty": ([[2, 0]], torch.tanh),
    "Exp": ([[2, 9]], torch.exp),
    "Log": ([[2, 9]], lambda x: torch.log(x + 2)),
    "Sqrt": ([[2, 9]], lambda x: torch.sqrt(x + 2)),
    "Softplus": ([[2, 9]], F.softplus),
    "Softplus/large": ([[9]], lambda x: F.softplus(x, beta=200)),
    "StraightThrough": ([[2, 3]], lambda x: x + (x.tanh() - x).detach()),
    "Detach": ([[2, 3]], lambda x: x * x.detach()),
    "Sum": ([[3, 5]], torch.sum),
    "Sum/apart": ([[2, 3, 2, 3]], lambda x: x.sum((0, -2))),
    "Sum/empty": ([[0, 3]], lambda x: x.sum(0)),
    "Mean": ([[2, 3, 4]], lambda x: x.mean(1)),
    "Dot": ([[3, 5], [3, 5]], lambda x, y: (x * y).sum()),
    "Dot/twice": ([[7]], lambda x: x @ x),
    "Softmax": ([[2, 2, 5]], lambda x: x.softmax(-1)),
    "Softmax/masked": ([[2, 2, 3]], lambda x: (x + PADDING).softmax(-1)),
    "Softmax/empty": ([[0, 5]], lambda x: x.softmax(-1)),
    "LogSoftmax": ([[2, 17]], lambda x: x.log_softmax(-1)),
    "CrossEntropy": ([[2, 2, 5]], cross_entropy(4, -1, 0, 2)),
    "CrossEntropy/vector": ([[5]], cross_entropy(3)),
    "CrossEntropy/empty": ([[0, 5]], cross_entropy()),
    "Reshape": ([[2, 3, 2]], lambda x: x.reshape(4, -1)),
    "Unsqueeze": ([[2, 3]], lambda x: x.unsqueeze(-1).unsqueeze(1)),
    "Permute": ([[2, 3, 4]], lambda x: x.permute(-1, 0, 1)),
    "Transpose": ([[2, 3, 2]], lambda x: x.transpose(0, 1)),
    "T": ([[3, 3]], lambda x: x.mT + x),
    "Expand": ([[3, 1]], lambda x: x.expand(2, 3, 2)),
    "Narrow": ([[2, 5]], lambda x: x[:, :3] * x[:, 1:4]),
    "Narrow/empty": ([[2, 5]], lambda x: x[2:]),
    "Select": ([[2, 3, 2]], lambda x: x[:, 2]),
    "Concat": ([[2, 3], [2, 1]], lambda x, y: torch.cat([x, y, x], -1)),
    "Concat/empty": ([[2, 3], [0, 3]], lambda x, y: torch.cat([x, y])),
    "Gather": ([[4, 2, 2]], lambda x: x[torch.tensor([[3, 0], [3, 1]])]),
    "Gather/empty": ([[4, 2]], lambda x: x[[]]),
    "Gather/ArgMax": ([[3, 4]], lambda x: x.mT[x.argmax(-1)]),
    "Linear": ([[2, 3, 5], [5, 3]], torch.matmul),
    "Linear/vector": ([[5], [5, 1]], torch.matmul),
    "Linear/fused": ([[3, 4], [4, 5], [5], [3, 5]], fused(torch.matmul, F.gelu)),
    "Linear/thrice": ([[3, 3]], lambda x: x @ x + x),
    "Linear/expanded": ([[4], [4, 1]], lambda x, w: x.expand(3, 4) @ w.expand(4, 2)),
    "Linear/no rows": ([[0, 4], [4, 2], [2], [0, 2]], fused(torch.matmul, F.gelu)),
    "Linear/no terms": ([[3, 0], [0, 2], [2], [3, 2]], fused(torch.matmul, F.gelu)),
    "MatMul": ([[2, 3, 4], [2, 4, 3]], torch.matmul),
    "MatMul/broadcast": ([[2, 1, 2, 3], [3, 3, 1]], torch.matmul),
    "MatMul/matrix": ([[2, 3], [2, 3, 2]], torch.matmul),
    "MatMul/twice": ([[2, 1, 2, 3]], lambda x: x @ x.mT),
    "MatMul/no batch": ([[0, 2, 3], [1, 3, 2]], torch.matmul),
    "MatMul/no terms": ([[2, 2, 0], [2, 0, 3]], torch.matmul),
    "Conv": ([[2, 3, 4, 2], [3, 3, 2, 3]], conv(F.conv2d, 1, 1)),
    "Conv/leftover": ([[1, 6, 5, 1], [3, 3, 1, 2]], conv(F.conv2d, 2, 0)),
    "Conv/gaps": ([[1, 5, 4, 2], [1, 1, 2, 3]], conv(F.conv2d, 2, 1)),
    "Conv/fused": ([[1, 4, 4, 1], [4, 4, 1, 2], [2], [1, 2, 2, 2]], fused(conv(F.conv2d, 2, 1), F.relu)),
    "ConvTransposed": ([[2, 2, 3, 2], [3, 3, 1, 2]], conv(F.conv_transpose2d, 2, 0)),
    "ConvTransposed/gaps": ([[1, 2, 2, 3], [2, 2, 2, 3]], conv(F.conv_transpose2d, 3, 1)),
    "ConvTransposed/fused": (
        [[1, 2, 1, 2], [4, 4, 1, 2], [1], [1, 4, 2, 1]],
        fused(conv(F.conv_transpose2d, 2, 1), torch.sigmoid),
    ),
    "Attention": ([[2, 2, 6], [2, 3, 6], [2, 3, 6]], attention(2)),
    "Attention/causal": ([[1, 3, 4], [1, 5, 4], [1, 5, 4]], attention(2, causal=True)),
    "Attention/padded": ([[2, 2, 3], [2, 3, 3], [2, 3, 3]], attention(3, padded=True)),
    "Attention/thrice": ([[2, 3, 4]], lambda x: attention(1, causal=True, padded=True)(x, x, x)),
    "LayerNorm": ([[2, 2, 9], [9], [9]], layer_norm),
    "LayerNorm/thrice": ([[5]], lambda x: layer_norm(x, x, x)),
    "LayerNorm/empty": ([[0, 3], [3], [3]], layer_norm),
    "BatchNorm": ([[2, 2, 3, 3], [3], [3]], batch_norm),
}

results: dict[str, Tensor] = {}
for name, (shapes, op) in TABLE.items():
    inputs = [wave(i, shape).requires_grad_() for i, shape in enumerate(shapes)]
    results[name] = op(*inputs)
    gradients = torch.autograd.grad(results[name], inputs, wave(-1, results[name].shape), materialize_grads=True)
    results |= {f"{name}/{i}": gradient for i, gradient in enumerate(gradients)}
reference.save("autograd/ops", results)
