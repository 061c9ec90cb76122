"""The comparison classifiers as scikit-learn builds them, at the Rust crate's default settings.

Each classifier fits to training rows and their labels, and returns a label for each probe.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import PCA, FastICA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LassoLars
from sklearn.metrics.pairwise import additive_chi2_kernel
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

Array = NDArray[Any]


def _principal(training: Array, components: int, whiten: bool = False) -> PCA:
    return PCA(
        min(components, len(training) - 1, training.shape[1]),
        whiten=whiten,
        random_state=0,
    )


def _nearest(
    steps: list[Any], metric: str, training: Array, labels: Array, probes: Array
) -> Array:
    pipeline = make_pipeline(*steps, KNeighborsClassifier(1, metric=metric))
    return np.asarray(
        pipeline.fit(training.astype(np.float32), labels).predict(
            probes.astype(np.float32)
        )
    )


def pca(training: Array, labels: Array, probes: Array) -> Array:
    """Eigenfaces."""
    return _nearest([_principal(training, 150)], "euclidean", training, labels, probes)


def lda(training: Array, labels: Array, probes: Array) -> Array:
    """Fisherfaces with shrinkage."""
    steps = [
        _principal(training, 300),
        LinearDiscriminantAnalysis(solver="eigen", shrinkage=0.1),
    ]
    return _nearest(
        steps, "cosine" if labels.max() > 1 else "euclidean", training, labels, probes
    )


def ica(training: Array, labels: Array, probes: Array) -> Array:
    """FastICA on whitened principal components."""
    steps = [
        _principal(training, 100, whiten=True),
        FastICA(whiten=False, max_iter=30, random_state=0),
    ]
    return _nearest(steps, "cosine", training, labels, probes)


def svm(training: Array, labels: Array, probes: Array) -> Array:
    """LinearSVC on square roots that are normalised, centred and scaled."""
    training, probes = (
        normalize(np.sqrt(rows, dtype=np.float32)) for rows in (training, probes)
    )
    centre = training.mean(axis=0)
    scale = float(1 - centre @ centre) ** -0.5
    machines = LinearSVC(C=10, random_state=0).fit((training - centre) * scale, labels)
    return np.asarray(machines.predict((probes - centre) * scale))


def chi_square(training: Array, labels: Array, probes: Array) -> Array:
    """The nearest histogram."""
    training, probes = training.astype(np.float32), probes.astype(np.float32)
    totals = probes.sum(axis=1)[:, None] + training.sum(axis=1)
    return np.asarray(
        labels[np.argmax(additive_chi2_kernel(probes, training) / totals, axis=1)]
    )


def lasso(atoms: Array, targets: Array, penalty: float, identity_block: bool) -> Array:
    """Targets × atoms, for rows of length one.

    It follows the exact path, since coordinate descent crawls among atoms as alike as faces.
    """
    features = atoms.shape[1]
    design = np.hstack([atoms.T, np.eye(features)]) if identity_block else atoms.T
    solver = LassoLars(
        penalty / features, fit_intercept=False, max_iter=20_000, fit_path=False
    )
    return np.asarray(solver.fit(design, targets.T).coef_).reshape(len(targets), -1)[
        :, : len(atoms)
    ]
