"""Gabor features by scipy.fft, and scikit-learn's nearest kind of feature selection."""

import numpy as np
from harness import Case, Timed, main, peer
from numpy.typing import NDArray
from scipy import fft
from sklearn.feature_selection import SelectKBest, f_classif


def gains(rows: int, columns: int) -> NDArray[np.float32]:
    """The default bank's 80 frequency responses."""
    down = 2 * np.pi * np.fft.fftfreq(rows)[:, None]
    across = 2 * np.pi * np.fft.fftfreq(columns)
    bank = []
    for k in np.pi / 2 / 2 ** (2 / 9 * np.arange(10)):
        for angle in np.pi / 8 * np.arange(8):
            gap = (down - k * np.sin(angle)) ** 2 + (across - k * np.cos(angle)) ** 2
            gain = 2 * np.pi * np.exp(-2 * np.pi**2 * gap / k**2)
            # Subnormal numbers would slow the peer unfairly.
            bank.append(np.where(gain > 1e-6, gain, 0))
    return np.array(bank, np.float32)


@peer("features", "scipy.fft")
def features(case: Case) -> Timed:
    images = case.array("images")
    bank = gains(*images.shape[1:])

    def run() -> NDArray[np.float32]:
        maps = np.empty((len(images), *bank.shape), np.float32)
        for image, out in zip(images, maps, strict=True):
            filtered = fft.fft2(image.astype(np.complex64)) * bank
            response = fft.ifft2(filtered, overwrite_x=True, workers=case.threads)
            np.sqrt(np.abs(response, out=out), out=out)
        return maps

    return run


@peer("selection", "scikit-learn SelectKBest")
def selection(case: Case) -> Timed:
    samples = case.array("samples")
    labels = np.arange(len(samples)) % case.integer("classes")
    selector = SelectKBest(f_classif, k=case.integer("keep"))
    return lambda: selector.fit(samples, labels).get_support()


if __name__ == "__main__":
    main(__file__)
