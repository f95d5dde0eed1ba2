"""Runs Gestalt's GPU tests, compute-sanitizer and the benchmarks beside PyTorch's, and prints one table.

.ci/gpu calls this with the folder of built programs. The output of whatever
fails goes to standard error. The exit status is 1 if anything failed or could
not run; a missed speed target is only marked.
"""

import functools
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

TIME_LIMIT = 300  # seconds, for each command
ENVIRONMENT = {**os.environ, "GESTALT_REQUIRE_GPU": "1", "GOGC": "25"}  # GOGC as in cmd/train

# (Gestalt's model, PyTorch's mode, the least speed-up that is wanted)
STEP_TARGETS = [
    ("ucgs", "eager", 2.0),
    ("ucgs", "graphs", 1.0),
    ("vit", "eager", 2.0),
    ("vit", "graphs", 1.0),
    ("vqvae", "eager", 1.0),
]
GEMM_TARGET = 0.6


class Row(NamedTuple):
    name: str
    verdict: str
    ours: str = ""
    theirs: str = ""
    speed: str = ""
    target: str = ""


@functools.cache
def run(*command: str | Path) -> str | None:
    """Returns the output, or None on failure."""
    print("+", *command, file=sys.stderr, flush=True)
    try:
        done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, timeout=TIME_LIMIT)
    except (OSError, subprocess.TimeoutExpired) as error:
        print(error, file=sys.stderr)
        return None
    if done.returncode != 0:
        print((done.stdout + done.stderr)[-4000:], file=sys.stderr)
        return None
    return done.stdout


def check(name: str, *command: str | Path) -> Row:
    output = run(*command)
    return Row(name, "FAILED" if output is None or "no tests to run" in output else "passed")


def checks(programs: Path) -> Iterator[Row]:
    yield check("Conformance, replay and limits", programs / "cuda.test")
    yield check("Every op and its gradient", programs / "autograd.test", "-test.run=OnTheGPU")
    with tempfile.TemporaryDirectory() as folder:
        for recipe in ["rect", "ucgs", "vqvae"]:
            flags = ["--preset=tiny", "--device=cuda", f"--out={folder}/{recipe}"]
            yield check(f"train {recipe}", programs / "train", recipe, *flags)
    sanitizer = shutil.which("compute-sanitizer", path=os.environ["PATH"] + ":/usr/local/cuda/bin")
    for tool in ["memcheck", "racecheck", "synccheck", "initcheck"]:
        name, tests = f"compute-sanitizer {tool}", [programs / "cuda.test", "-test.run=^TestConformance$"]
        if sanitizer:
            yield check(name, sanitizer, "--tool", tool, "--error-exitcode", "1", *map(str, tests))
        else:
            yield Row(name, "NOT INSTALLED")


def our_seconds(program: Path, benchmark: str) -> float | None:
    exactly = "/".join(f"^{part}$" for part in benchmark.split("/"))
    output = run(program, "-test.run=^$", f"-test.bench={exactly}", "-test.benchtime=2s")
    found = re.search(r"([0-9.]+) ns/op", output or "")
    return float(found[1]) / 1e9 if found else None


def their_seconds(subject: str, how: str) -> float | None:
    output = run(sys.executable, Path(__file__).with_name("torch_gpu_bench.py"), subject, how)
    found = re.search(r"(\S+) seconds", output or "")
    return float(found[1]) if found else None


def contest(name: str, ours: float | None, theirs: float | None, target: float | None) -> Row:
    times = [f"{seconds * 1e3:.3f} ms" if seconds else "" for seconds in (ours, theirs)]
    if not ours or not theirs:
        return Row(name, "FAILED", *times)
    verdict = "measured" if target is None else "met" if theirs / ours >= target else "missed"
    return Row(name, verdict, times[0], times[1], f"{theirs / ours:.2f}x", f"{target}x" if target else "")


def contests(programs: Path) -> Iterator[Row]:
    def step(model: str, mode: str) -> float | None:
        return our_seconds(programs / "train.test", f"BenchmarkGPUStep/{model}/bf16/{mode}")

    for model, mode, target in STEP_TARGETS:
        yield contest(f"{model} step, against {mode}", step(model, "graphs"), their_seconds(model, mode), target)
    yield contest("ucgs step, both eager", step("ucgs", "eager"), their_seconds("ucgs", "eager"), None)
    ours = our_seconds(programs / "cuda.test", "BenchmarkGEMM/4096x4096x4096/bf16")
    yield contest("GEMM 4096, against cuBLAS", ours, their_seconds("gemm", "4096"), GEMM_TARGET)


def main() -> None:
    programs = Path(sys.argv[1])
    doctor = run(programs / "gestalt", "doctor", "--device=cuda")
    if doctor is None:
        sys.exit(1)
    rows = [*checks(programs), *contests(programs)]

    print(doctor, run(sys.executable, "-c", "import torch; print('PyTorch', torch.__version__)") or "", sep="")
    table = [Row("", "Result", "Gestalt", "PyTorch", "Speed", "Target"), Row(*["---"] * 6), *rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        print("|", " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)), "|")
    sys.exit(any(row.verdict in ("FAILED", "NOT INSTALLED") for row in rows))


if __name__ == "__main__":
    main()
