"""Fuzzy c-means in NumPy, in float32, with distances from one matrix product."""

from typing import Any

import numpy as np
from harness import Case, Timed, main, peer
from numpy.typing import NDArray


@peer("50-iterations", "NumPy")
def cluster(case: Case) -> Timed:
    samples, fuzzifier = case.array("samples"), case.number("fuzzifier")
    shape = (case.integer("clusters"), len(samples))

    def run() -> NDArray[Any]:
        lengths = np.einsum("ij,ij->i", samples, samples)
        memberships = np.random.default_rng(0).random(shape, np.float32)
        for _ in range(case.integer("iterations")):
            # The floors keep subnormal numbers from slowing the peer unfairly.
            weights = (
                np.maximum(memberships / memberships.sum(axis=0), 1e-15) ** fuzzifier
            )
            centres: NDArray[Any] = (weights / weights.sum(axis=1)[:, None]) @ samples
            squares = np.einsum("ij,ij->i", centres, centres)[:, None] + lengths
            distances = np.maximum(squares - 2 * (centres @ samples.T), 1e-6)
            memberships = (distances.min(axis=0) / distances) ** (1 / (fuzzifier - 1))
        return centres

    return run


if __name__ == "__main__":
    main(__file__)
