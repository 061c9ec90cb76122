"""scikit-learn's counterparts of the comparison classifiers."""

from collections.abc import Callable
from functools import partial

import numpy as np
import references
from harness import Case, Timed, main, peer
from references import Array
from sklearn.preprocessing import normalize


def classify(reference: Callable[[Array, Array, Array], Array], case: Case) -> Timed:
    """Fits and scores; sample `i` is in class `i % classes`."""
    training, probes = case.array("training"), case.array("probes")
    labels = np.arange(len(training)) % case.integer("classes")
    return lambda: reference(training, labels, probes)


for job in ["pca", "lda", "ica", "svm", "chi-square"]:
    peer(job, "scikit-learn")(
        partial(classify, getattr(references, job.replace("-", "_")))
    )


@peer("lasso-with-identity", "scikit-learn")
def lasso(case: Case) -> Timed:
    """`LassoLars`, in double precision."""
    atoms, targets = (
        normalize(case.array(name).astype(float)) for name in ("training", "probes")
    )
    return lambda: references.lasso(atoms, targets, case.number("penalty"), True)


if __name__ == "__main__":
    main(__file__)
