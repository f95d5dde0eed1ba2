"""Checks a built gestalt against the files of NumPy and safetensors, both ways.

Usage: python interop.py GESTALT
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

MODEL = Path(__file__).parents[3] / "nn/pretrained/solver.safetensors"


def gestalt(*args: str | Path) -> list[str]:
    command = [sys.argv[1], "--json", "--device", "cpu", *args]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()


def scores(*args: str | Path) -> list[list[float]]:
    return [json.loads(line)["scores"] for line in gestalt("solve", *args)]


def check_puzzles(puzzle: Path, folder: Path) -> None:
    image = np.load(puzzle)["image"]
    assert image.shape == (16, 160, 160) and 0 <= np.load(puzzle)["target"] < 8
    forms = [image.astype(dtype) for dtype in ("<u2", "<i2", ">i4", "<u8", "<i8", "<f2", ">f4", "<f8")]
    forms += [image / 255, np.asfortranarray(image), image.reshape(160, 160, 16), image[:, None]]
    for i, form in enumerate(forms):
        (np.savez if i % 2 else np.savez_compressed)(folder / f"{i}.npz", image=form)
    assert scores(*(folder / f"{i}.npz" for i in range(len(forms)))) == scores(puzzle) * len(forms)


def check_models(puzzle: Path, folder: Path) -> None:
    weights = load_file(MODEL)
    with safe_open(MODEL, "np") as file:  # type: ignore[no-untyped-call, unused-ignore]
        metadata = file.metadata()
    doubles = {name: weight.astype(np.float64) for name, weight in weights.items()}
    save_file(doubles, folder / "theirs.safetensors", metadata)
    assert scores("--model", folder / "theirs.safetensors", puzzle) == scores(puzzle)

    name = min(name for name, weight in weights.items() if name.endswith(".weight") and weight.ndim > 1)
    gestalt("inspect", MODEL, "--layer", name.removesuffix(".weight"), "--tensor", "weight", "-o", folder / "w.npy")
    assert np.array_equal(np.load(folder / "w.npy"), weights[name])


with tempfile.TemporaryDirectory() as scratch:
    gestalt("data", "generate", "iraven", "-n", "1", "--out", scratch)
    ours = next(Path(scratch).rglob("*.npz"))
    check_puzzles(ours, Path(scratch))
    check_models(ours, Path(scratch))
