"""Checks the forest and the comparison classifiers against scikit-learn on identical splits.

    cargo build --release -p partface-cli -p partface-benches --bins --example classify
    python benches/peers/crosscheck.py [--ar FOLDER]

It uses the bundled ORL faces, and AR too if given. It exits with 1 if a check fails.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from references import chi_square, ica, lasso, lda, pca, svm
from sklearn.ensemble import RandomForestClassifier
from sklearn.preprocessing import normalize

ROOT = Path(__file__).resolve().parents[2]
BUILT = ROOT / "target" / "release"
SUBSPACE_PIXELS = 46 * 56
REGRESSION_PIXELS = 30 * 42
FOREST_SEEDS = 10
LASSO_PROBES = 3
LASSO = {"penalty": 0.001, "identity_block": True, "iterations": 100}

Array = NDArray[Any]


@dataclass(frozen=True)
class Split:
    """Training rows and probes, with their people."""

    training: Array
    labels: Array
    probes: Array
    truth: Array

    def ours(self, task: object) -> Array:
        """The answer of the Rust crates to a task of `examples/classify.rs`."""
        with tempfile.TemporaryDirectory() as folder:
            training, probes = Path(folder, "training"), Path(folder, "probes")
            self.training.tofile(training)
            self.probes.tofile(probes)
            job = {
                "training": str(training),
                "probes": str(probes),
                "features": self.training.shape[1],
                "labels": self.labels.tolist(),
                "task": task,
            }
            answer = subprocess.check_output(
                [BUILT / "examples" / "classify"], input=json.dumps(job), text=True
            )
        return np.array(json.loads(answer))

    def accuracy(self, predicted: Array) -> float:
        """Rank-1, in percent."""
        return float(100 * np.mean(predicted == self.truth))


@dataclass(frozen=True)
class Photos:
    """Each person's training files and probe files."""

    training: list[list[Path]]
    probes: list[list[Path]]

    def split(self, rows: Callable[[list[Path]], Array]) -> Split:
        """Turns the files of each side into rows of bytes."""

        def side(people: list[list[Path]]) -> tuple[Array, Array]:
            labels = np.repeat(np.arange(len(people)), [len(own) for own in people])
            return rows([path for own in people for path in own]), labels

        return Split(*side(self.training), *side(self.probes))

    def pixels(self, count: int) -> Split:
        """The images, shrunk to about so many pixels."""

        def shrunk(path: Path) -> Array:
            image = np.asarray(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE))
            scale = (count / image.size) ** 0.5
            resized = cv2.resize(
                image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA
            )
            return np.asarray(resized).ravel()

        return self.split(lambda paths: np.stack([shrunk(path) for path in paths]))

    def pyramids(self) -> Split:
        """MMPCANet's features, from the `partface` command."""
        with tempfile.TemporaryDirectory() as folder:
            gallery, out = Path(folder, "gallery"), Path(folder, "features.npy")
            people = Path(folder, "people")
            for person, own in enumerate(self.training):
                (people / str(person)).mkdir(parents=True)
                for path in own:
                    (people / str(person) / path.name).write_bytes(path.read_bytes())

            def partface(*arguments: str | Path) -> None:
                subprocess.run(
                    [BUILT / "partface", *arguments], check=True, capture_output=True
                )

            def extract(paths: list[Path]) -> Array:
                partface("extract", gallery, *paths, "--out", out)
                return np.asarray(np.load(out), dtype=np.uint8)

            partface("enroll", gallery, people, "--crops", "--method", "mmpcanet")
            return self.split(extract)


def orl() -> Photos:
    """The first five photos of each person train."""
    folders = sorted((ROOT / "crates/face-data/data/orl").glob("s*"))
    sides = (range(1, 6), range(6, 11))
    return Photos(
        *(
            [[folder / f"{shot}.png" for shot in shots] for folder in folders]
            for shots in sides
        )
    )


def ar(folder: Path) -> Photos:
    """The protocol of the `ar` experiment, with its three test sets joined."""
    people = [
        sorted(folder.glob(f"{first.name[:5]}-*"))
        for first in sorted(folder.glob("?-???-01.*"))
    ]
    sides = ([1, 5, 6, 7, 8, 10, 11, 12], [14, 18, 19, 21, 22, 23, 24, 25, 26])
    return Photos(
        *([[own[shot - 1] for shot in shots] for own in people] for shots in sides)
    )


def lasso_objectives(split: Split, settings: dict[str, Any]) -> tuple[float, float]:
    """Our objective and scikit-learn's, on the probe where ours does worst."""
    chosen = np.linspace(0, len(split.probes) - 1, LASSO_PROBES).astype(int)
    few = Split(split.training, split.labels, split.probes[chosen], split.truth[chosen])
    atoms, targets = few.training.astype(float), few.probes.astype(float)
    ours = few.ours({"Lasso": settings}).reshape(len(targets), -1)
    ours *= np.linalg.norm(atoms, axis=1) / np.linalg.norm(
        targets, axis=1, keepdims=True
    )
    atoms, targets, penalty = normalize(atoms), normalize(targets), settings["penalty"]
    theirs = lasso(atoms, targets, penalty, settings["identity_block"])

    def objective(coefficients: Array) -> Array:
        residual = np.abs(targets - coefficients @ atoms)
        errors = np.maximum(residual - penalty, 0) * settings["identity_block"]
        norms = np.abs(coefficients).sum(axis=1) + errors.sum(axis=1)
        return np.asarray(((residual - errors) ** 2).sum(axis=1) / 2 + penalty * norms)

    worst = np.argmax(objective(ours) / objective(theirs))
    return objective(ours)[worst], objective(theirs)[worst]


def checks(photos: Photos) -> Iterator[tuple[str, float, float, bool]]:
    """Each check's name, our figure, scikit-learn's, and whether they agree."""
    pixels, pyramids = photos.pixels(SUBSPACE_PIXELS), photos.pyramids()
    for name, split, baseline, reference in [
        ("pca", pixels, {"Pca": {"components": 150}}, pca),
        ("lda", pixels, {"Lda": {"components": 300, "shrinkage": 0.1}}, lda),
        ("ica", pixels, {"Ica": {"components": 100, "iterations": 30}}, ica),
        ("svm", pyramids, {"Svm": {"cost": 10, "square_root": True}}, svm),
        ("chi-square", pixels, "ChiSquare", chi_square),
    ]:
        ours = split.accuracy(split.ours({"Baseline": baseline}))
        theirs = split.accuracy(reference(split.training, split.labels, split.probes))
        yield f"{name} accuracy", ours, theirs, abs(ours - theirs) <= 1

    forest = {"trees": 100, "splits": {"Breiman": {}}, "bootstrap": True}
    ours = theirs = 0.0
    for seed in range(FOREST_SEEDS):
        peer = RandomForestClassifier(random_state=seed, n_jobs=-1).fit(
            pyramids.training, pyramids.labels
        )
        ours += (
            pyramids.accuracy(pyramids.ours({"Forest": forest | {"seed": seed}}))
            / FOREST_SEEDS
        )
        theirs += pyramids.accuracy(peer.predict(pyramids.probes)) / FOREST_SEEDS
    # Two means of ten seeds differ by up to about this much by chance.
    yield "forest accuracy", ours, theirs, ours >= theirs - 2

    small = photos.pixels(REGRESSION_PIXELS)
    for name, identity_block in [("lasso", False), ("lasso + identity", True)]:
        ours, theirs = lasso_objectives(
            small, LASSO | {"identity_block": identity_block}
        )
        yield f"{name} objective", ours, theirs, ours <= 1.001 * theirs


def main() -> None:
    """Prints one line a check."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--ar", type=Path, help="the folder of AR's cropped faces")
    folder = parser.parse_args().ar
    sets = {"orl": orl()} | ({"ar": ar(folder)} if folder else {})
    print(f"{'set':4} {'check':28} {'ours':>10} {'scikit-learn':>12}")
    failures = 0
    for name, photos in sets.items():
        for check, ours, theirs, agrees in checks(photos):
            print(
                f"{name:4} {check:28} {ours:10.5g} {theirs:12.5g}  {'ok' if agrees else 'FAILS'}",
                flush=True,
            )
            failures += not agrees
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
