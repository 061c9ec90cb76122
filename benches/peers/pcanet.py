"""MMPCANet's features with OpenCV and numba, and its filter learning with NumPy."""

from collections.abc import Iterable
from typing import Any

import cv2
import numba
import numpy as np
from harness import Case, Timed, main, peer
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[Any]


def respond(image: Array, filters: Array) -> list[Array]:
    """Zero-padded correlation with each filter."""
    return [cv2.filter2D(image, -1, f, borderType=cv2.BORDER_CONSTANT) for f in filters]


def set_bit(codes: Array, response: Array, bit: int) -> None:
    """Sets `bit` of each code whose response is above zero."""
    for y in range(codes.shape[0]):
        for x in range(codes.shape[1]):
            codes[y, x] |= np.uint16(response[y, x] > 0) << bit


def pool(codes: Array, bins: int, block: int, levels: int) -> Array:
    """Dense block histograms, max-pooled over a pyramid."""
    rows, columns = codes.shape
    pooled = np.zeros(((4**levels - 1) // 3, bins), np.uint8)
    counts = np.zeros(bins, np.uint8)
    for top in range(0, rows - block + 1, block):
        for left in range(0, columns - block + 1, block):
            counts[:] = 0
            for y in range(top, top + block):
                for x in range(left, left + block):
                    counts[codes[y, x]] += 1
            first, side = 0, 1
            for _ in range(levels):
                down = (2 * top + block) * side // (2 * rows)
                across = (2 * left + block) * side // (2 * columns)
                cell = pooled[first + down * side + across]
                for code in range(bins):
                    cell[code] = max(cell[code], counts[code])
                first, side = first + side * side, 2 * side
    return pooled


@peer("features", "OpenCV + numba")
def features(case: Case) -> Timed | None:
    """`filter2D` for each filter, then compiled hashing and histograms. It has one thread."""
    if case.threads > 1:
        return None
    images, first, second = (case.array(name) for name in ("images", "first", "second"))
    block, levels = case.integer("block"), case.integer("levels")

    def describe(responses: list[Array]) -> Any:
        codes = np.zeros(responses[0].shape, np.uint16)
        for bit, response in enumerate(responses):
            compiled_set_bit(codes, response, bit)
        return compiled_pool(codes, 1 << len(responses), block, levels)

    def extract(image: Array) -> Array:
        outputs = respond(image, first)
        deep = [describe(respond(plane, second)) for plane in [image, *outputs]]
        return np.concatenate([describe(outputs), *deep])

    extract(images[0].astype(np.float32))
    return lambda: [extract(image.astype(np.float32)) for image in images]


@peer("learning", "NumPy")
def learning(case: Case) -> Timed | None:
    """The product of each map's centred patch matrix with itself, for both stages."""
    if case.threads > 1:
        return None
    images = case.array("images").astype(np.float32)
    count, size = (
        case.integer("filters"),
        (case.integer("rows"), case.integer("columns")),
    )
    taps = size[0] * size[1]

    def learn(planes: Iterable[Array]) -> Array:
        scatter = np.zeros((taps, taps))
        for plane in planes:
            patches = sliding_window_view(plane, size).reshape(-1, taps)
            patches -= patches.mean(axis=1, keepdims=True)
            scatter += patches.T @ patches
        vectors = np.linalg.eigh(scatter)[1][:, ::-1][:, :count]
        return vectors.T.reshape(count, *size).astype(np.float32)

    def both_stages() -> Array:
        first = learn(images)
        return learn(
            plane for image in images for plane in [image, *respond(image, first)]
        )

    return both_stages


compiled_set_bit: Any = numba.njit(set_bit)
compiled_pool: Any = numba.njit(pool)

if __name__ == "__main__":
    main(__file__)
