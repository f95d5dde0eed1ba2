"""PyTorch GPU baselines in bf16, on the models of torch_models.py. Prints the mean seconds of one.

    python torch_gpu_bench.py {vqvae,ucgs,vit} {eager,graphs}
    python torch_gpu_bench.py gemm N

Steps use autocast, fused Adam, channels-last images and cuDNN's fastest
algorithms. They never read the loss, and the GEMM's operands are already bf16.
"""

import sys
from collections.abc import Callable

import torch

from timing import mean_seconds
from torch_models import MODELS

CALLS = 20  # between waits for the GPU


def gemm(side: int) -> Callable[[], object]:
    a, b, c = (torch.randn(side, side, dtype=torch.bfloat16, device="cuda") for _ in range(3))
    return lambda: torch.mm(a, b, out=c)


def training_step(name: str, graphs: bool) -> Callable[[], object]:
    build, batch = MODELS[name]
    model = build().cuda()
    inputs = [x.cuda() for x in model.inputs(batch)]
    for x in [*model.parameters(), *inputs]:
        if x.dim() == 4:
            x.data = x.data.contiguous(memory_format=torch.channels_last)
    adam = torch.optim.Adam(model.parameters(), 3e-4, fused=True, capturable=graphs)

    def step() -> None:
        adam.zero_grad()
        with torch.autocast("cuda", torch.bfloat16, cache_enabled=not graphs):
            loss = model(*inputs)
        loss.backward()
        adam.step()

    if not graphs:
        return step
    # A capture must follow a few steps on a side stream.
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    adam.zero_grad()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()

    def replay() -> object:
        graph.replay()
        return step  # the graph uses its tensors, which must stay alive

    return replay


def main() -> None:
    subject, how = sys.argv[1:]
    torch.manual_seed(0)
    torch.backends.cudnn.benchmark = True
    call = gemm(int(how)) if subject == "gemm" else training_step(subject, how == "graphs")

    def calls() -> None:
        for _ in range(CALLS):
            call()
        torch.cuda.synchronize()

    print(mean_seconds(calls, 2) / CALLS, "seconds")


if __name__ == "__main__":
    main()
