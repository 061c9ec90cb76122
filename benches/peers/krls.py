"""Kernel least squares by scikit-learn's KernelRidge."""

from typing import Any

import numpy as np
from harness import Case, Timed, main, peer
from numpy.typing import NDArray
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GridSearchCV


def problem(case: Case) -> tuple[NDArray[Any], NDArray[Any], KernelRidge]:
    """The samples, their targets, and the model that the Rust side's defaults give."""
    samples, classes = case.array("samples"), case.integer("classes")
    targets = np.eye(classes, dtype=np.float32)[np.arange(len(samples)) % classes]
    gamma = 1 / (8 * float(samples.var(axis=0).sum()))
    return samples, targets, KernelRidge(kernel="rbf", alpha=1e-3, gamma=gamma)


@peer("tuned-fit", "scikit-learn GridSearchCV")
def tuned_fit(case: Case) -> Timed | None:
    if case.threads > 1:
        return None  # BLAS threads only slow such small solves, which would flatter us.
    samples, targets, model = problem(case)
    grid = {
        "alpha": np.logspace(-3, 1, 6),
        "gamma": model.gamma * np.logspace(-1, 2, case.integer("candidates") // 6),
    }
    search = GridSearchCV(model, grid, scoring="neg_mean_squared_error")
    return lambda: search.fit(samples, targets)


@peer("fit", "scikit-learn KernelRidge")
def fit(case: Case) -> Timed:
    samples, targets, model = problem(case)
    return lambda: model.fit(samples, targets)


@peer("score", "scikit-learn KernelRidge")
def score(case: Case) -> Timed:
    samples, targets, model = problem(case)
    # A copy, or scikit-learn sees that the probes are its samples and halves the work.
    model.fit(samples.copy(), targets)
    return lambda: model.predict(samples)


if __name__ == "__main__":
    main(__file__)
