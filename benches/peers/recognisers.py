"""Runs OpenCV's LBPH and dlib's ResNet on the photos that `cargo xtask export` wrote.

The rows that it writes go into the docs with `cargo xtask results FILE`. Its times are
CPU time. Open-set conditions are never sampled: a threshold at 1% needs every stranger.
"""

import argparse
import csv
import json
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

COLUMNS = [
    *("experiment", "condition", "method", "runs", "accuracy", "sd", "published"),
    *("train_s", "test_ms", "probes", "occluder", "note", "seed"),
]


@dataclass(frozen=True)
class Answer:
    """Whom a probe was taken for, how surely (higher is better), and the time it took."""

    person: int
    score: float
    seconds: float


@dataclass(frozen=True)
class Measurement:
    """One run of one condition."""

    accuracy: float
    probes: int
    train_s: float
    test_ms: float


class Recogniser(Protocol):
    """What is asked of a peer."""

    def enrol(self, files: Sequence[Path], people: Sequence[int]) -> float:
        """Replaces the gallery, and returns the seconds that it took."""

    def identify(self, file: Path) -> Answer:
        """Names the nearest enrolled person."""


def read_grey(file: Path) -> NDArray[Any]:
    image = cv2.imdecode(np.fromfile(file, np.uint8), cv2.IMREAD_GRAYSCALE)
    if image is None:
        sys.exit(f"{file} is not an image; run `cargo xtask export` again")
    return np.asarray(image)


class Lbph:
    """OpenCV's local binary pattern histograms, with its default settings."""

    def __init__(self) -> None:
        self.model = cv2.face.LBPHFaceRecognizer.create()

    def enrol(self, files: Sequence[Path], people: Sequence[int]) -> float:
        images = [read_grey(file) for file in files]
        start = time.process_time()
        self.model.train(images, np.array(people))
        return time.process_time() - start

    def identify(self, file: Path) -> Answer:
        image = read_grey(file)
        start = time.process_time()
        person, distance = self.model.predict(image)
        return Answer(person, -distance, time.process_time() - start)


class Resnet:
    """dlib's pretrained network, with its landmark alignment and the nearest enrolled photo.

    Where its detector finds no face, as under a large cover, it is given the middle of the crop, so
    that it always answers. A photo is embedded once, and its time is counted at every use.
    """

    def __init__(self) -> None:
        import dlib

        package = distribution("face_recognition_models")
        models = Path(str(package.locate_file("face_recognition_models/models")))
        self.rectangle = dlib.rectangle
        self.detect = dlib.get_frontal_face_detector()
        self.landmarks = dlib.shape_predictor(
            str(models / "shape_predictor_5_face_landmarks.dat")
        )
        self.network = dlib.face_recognition_model_v1(
            str(models / "dlib_face_recognition_resnet_model_v1.dat")
        )
        self.embedded: dict[Path, tuple[NDArray[np.float64], float]] = {}
        self.gallery: NDArray[np.float64] = np.zeros((0, 128))
        self.people: Sequence[int] = []

    def enrol(self, files: Sequence[Path], people: Sequence[int]) -> float:
        embedded = [self.embed(file) for file in files]
        self.gallery, self.people = np.array([vector for vector, _ in embedded]), people
        return sum(seconds for _, seconds in embedded)

    def identify(self, file: Path) -> Answer:
        vector, seconds = self.embed(file)
        distances = np.linalg.norm(self.gallery - vector, axis=1)
        return Answer(
            self.people[int(distances.argmin())], -float(distances.min()), seconds
        )

    def embed(self, file: Path) -> tuple[NDArray[np.float64], float]:
        if file not in self.embedded:
            grey = read_grey(file)
            start = time.process_time()
            # The detector needs a margin around a tight crop.
            side = min(grey.shape)
            image = np.dstack([np.pad(grey, side // 4, mode="edge")] * 3)
            top, left = ((length - side) // 2 for length in image.shape[:2])
            middle = self.rectangle(left, top, left + side, top + side)
            face = max(self.detect(image), key=lambda box: box.area(), default=middle)
            vector = self.network.compute_face_descriptor(
                image, self.landmarks(image, face)
            )
            self.embedded[file] = np.array(vector), time.process_time() - start
        return self.embedded[file]


RECOGNISERS: dict[str, Callable[[], Recogniser]] = {
    "opencv-lbph": Lbph,
    "dlib-resnet": Resnet,
}


def named_rightly(
    answers: Sequence[Answer],
    truth: Sequence[int],
    enrolled: set[int],
    false_alarms: float | None,
) -> list[bool]:
    """For each probe of an enrolled person, whether it got the right name, as `face-eval` counts."""
    pairs = list(zip(answers, truth, strict=True))
    strangers = sorted(
        (answer.score for answer, person in pairs if person not in enrolled),
        reverse=True,
    )
    first_refused = [*strangers, -np.inf][
        int((false_alarms or 0) * len(strangers) + 1e-9)
    ]
    return [
        answer.person == person and answer.score > first_refused
        for answer, person in pairs
        if person in enrolled
    ]


def measure(
    recogniser: Recogniser, folder: Path, trial: dict[str, Any], most_probes: int | None
) -> Iterator[tuple[dict[str, str], Measurement]]:
    """The labels and the measurement of each of a trial's conditions."""
    people = [photo["person"] for photo in trial["train"]]
    train_s = recogniser.enrol(
        [folder / photo["file"] for photo in trial["train"]], people
    )
    for condition in trial["conditions"]:
        probes, notes = condition["probes"], [condition["note"]]
        if (
            most_probes is not None
            and len(probes) > most_probes
            and not condition["false_alarms"]
        ):
            chosen = np.random.default_rng(trial["seed"]).permutation(len(probes))[
                :most_probes
            ]
            probes = [probes[index] for index in chosen]
            notes.append(f"a sample of {most_probes} probes")
        answers = [recogniser.identify(folder / probe["file"]) for probe in probes]
        truth = [probe["person"] for probe in probes]
        right = named_rightly(answers, truth, set(people), condition["false_alarms"])
        labels = {
            "experiment": trial["experiment"],
            "condition": condition["name"],
            "occluder": condition["occluder"],
            "note": "; ".join(filter(None, notes)),
            "seed": str(trial["seed"]),
        }
        test_ms = 1000 * statistics.fmean(answer.seconds for answer in answers)
        yield (
            labels,
            Measurement(100 * statistics.fmean(right), len(right), train_s, test_ms),
        )


def summary(runs: Sequence[Measurement]) -> dict[str, float]:
    accuracies = [run.accuracy for run in runs]
    return {
        "runs": len(runs),
        "probes": runs[0].probes,
        "accuracy": round(statistics.fmean(accuracies), 3),
        "sd": round(statistics.stdev(accuracies), 3) if len(runs) > 1 else 0,
        "train_s": round(statistics.fmean(run.train_s for run in runs), 3),
        "test_ms": round(statistics.fmean(run.test_ms for run in runs), 3),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "splits", type=Path, help="the folder that `cargo xtask export` wrote"
    )
    parser.add_argument(
        "--out", type=Path, default=Path("out/peers.csv"), help="default: %(default)s"
    )
    parser.add_argument(
        "--methods", nargs="+", choices=RECOGNISERS, default=list(RECOGNISERS)
    )
    parser.add_argument(
        "--probes",
        type=int,
        metavar="N",
        help="test a seeded sample of N probes a condition, and mark the rows so",
    )
    arguments = parser.parse_args()
    index = arguments.splits / "trials.json"
    if not index.is_file():
        parser.error(f"{index} is missing; `cargo xtask export` writes it")
    if arguments.probes is not None and arguments.probes < 1:
        parser.error(f"--probes is {arguments.probes}, but must be at least 1")
    trials = json.loads(index.read_text(encoding="utf-8"))
    arguments.out.parent.mkdir(parents=True, exist_ok=True)

    runs: defaultdict[tuple[tuple[str, str], ...], list[Measurement]] = defaultdict(
        list
    )
    for method in arguments.methods:
        recogniser = RECOGNISERS[method]()
        for number, trial in enumerate(trials, 1):
            print(
                f"{method}: {trial['experiment']}, trial {number} of {len(trials)}",
                file=sys.stderr,
            )
            for labels, measurement in measure(
                recogniser, arguments.splits, trial, arguments.probes
            ):
                runs[(("method", method), *labels.items())].append(measurement)
            with arguments.out.open("w", newline="", encoding="utf-8") as file:
                writer = csv.DictWriter(file, COLUMNS)
                writer.writeheader()
                writer.writerows(
                    {**dict(key), **summary(measured)} for key, measured in runs.items()
                )


if __name__ == "__main__":
    main()
