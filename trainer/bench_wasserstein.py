"""The blockwise matching of src/reward/wasserstein.ts in NumPy, for bench/wasserstein.ts."""

import json
import sys
import time

import numpy as np
from numpy.typing import NDArray


def match(
    conjectures: NDArray[np.float32], targets: NDArray[np.float32], cap: int, block_rows: int
) -> list[float]:
    """For targets of weight 1."""
    count, total = len(conjectures), len(targets)
    units = conjectures / np.linalg.norm(conjectures, axis=1, keepdims=True)
    gifts = [0] * count
    closed = np.zeros(count, np.float32)
    for start in range(0, total, block_rows):
        for similarities in targets[start : start + block_rows] @ units.T:
            similarities += closed
            nearest = int(similarities.argmax())
            gifts[nearest] += 1
            if gifts[nearest] * count / total > cap:
                closed[nearest] = -np.inf
    return [received * count / total for received in gifts]


def main() -> None:
    count, dimensions, cap, block_rows = map(int, sys.argv[2:])
    vectors = np.fromfile(sys.argv[1], np.float32).reshape(-1, dimensions)
    start = time.perf_counter()
    weights = match(vectors[:count], vectors[count:], cap, block_rows)
    print(json.dumps({"seconds": time.perf_counter() - start, "weights": weights}))


if __name__ == "__main__":
    main()
