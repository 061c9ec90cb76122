"""OpenCV's LBPH, with its default settings."""

from typing import Any

import cv2
import numpy as np
from harness import Case, Timed, main, peer


def trainer(case: Case) -> Timed:
    faces, labels = list(case.array("faces")), case.array("labels").astype(np.int32)

    def train() -> Any:
        model = cv2.face.LBPHFaceRecognizer.create()
        model.train(faces, labels)
        return model

    return train


@peer("enrol", "OpenCV LBPH")
def enrol(case: Case) -> Timed:
    return trainer(case)


@peer("probe", "OpenCV LBPH")
def probe(case: Case) -> Timed:
    model: Any = trainer(case)()
    face = case.array("probe")
    return lambda: model.predict(face)


if __name__ == "__main__":
    main(__file__)
