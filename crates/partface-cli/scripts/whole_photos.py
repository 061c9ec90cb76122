"""Measures the command on whole photos against fixed crops, and prints a Markdown table.

    python whole_photos.py target/release/partface DATA

DATA holds `lfw` and `ar`, as for `cargo xtask reproduce`. The script needs Pillow.
"""

import argparse
import csv
import json
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PIL import Image, ImageOps

Photos = list[tuple[str, Path]]
"""Each photo with the person whom it shows."""
Edit = Callable[[Image.Image], Image.Image]

LFW_CROP = (76, 65, 174, 200)
SOME_UNUSABLE = 3


def unchanged(image: Image.Image) -> Image.Image:
    return image


def cropped(image: Image.Image) -> Image.Image:
    return image.crop(LFW_CROP)


def padded(image: Image.Image) -> Image.Image:
    return ImageOps.expand(image, border=(100, 80), fill=128)


def lay_out(photos: Photos, folder: Path, edit: Edit) -> Path:
    for person, path in photos:
        (folder / person).mkdir(parents=True, exist_ok=True)
        with Image.open(path) as image:
            edit(image.convert("L")).save(folder / person / f"{path.stem}.pgm")
    return folder


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, SOME_UNUSABLE):
        raise SystemExit(done.stderr)
    return done.stdout


def central_faces(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The face of each image that covers its centre, which is the labelled one."""
    central: dict[str, dict[str, Any]] = {}
    for row in rows:
        if row["bounds"]:
            left, top, width, height = row["bounds"]
            with Image.open(row["path"]) as image:
                x, y = image.width / 2, image.height / 2
            if left <= x <= left + width and top <= y <= top + height:
                central.setdefault(row["path"], row)
    return list(central.values())


def measure(
    partface: Path, train: Photos, tests: dict[str, Photos], edit: Edit, *, crops: bool
) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        gallery = folder / "gallery"
        options = ["--crops"] if crops else []
        run(
            partface,
            "enroll",
            gallery,
            lay_out(train, folder / "train", edit),
            *options,
        )
        people = csv.DictReader(
            run(partface, "info", gallery, "--format", "csv").splitlines()
        )
        enrolled = sum(int(person["photos"]) for person in people)
        for title, photos in tests.items():
            probes = lay_out(photos, folder / title, edit)
            faces = central_faces(
                json.loads(
                    run(partface, "identify", gallery, probes, "--format", "json")
                )
            )
            right = [
                face
                for face in faces
                if face["candidate"] == Path(face["path"]).parent.name
            ]
            named, named_rightly = (
                sum(face["status"] == "match" for face in some)
                for some in (faces, right)
            )
            counts = [len(faces), len(right), named_rightly, named - named_rightly]
            shares = [f"{100 * count / len(photos):.1f}" for count in counts]
            images = "fixed crops" if crops else "whole photos"
            print(
                "|",
                " | ".join([title, images, f"{enrolled} of {len(train)}", *shares]),
                "|",
                flush=True,
            )


def lfw(partface: Path, folder: Path) -> None:
    """People with ten photos or more: the first five are enrolled, and the next five are probes."""
    people = {
        person.name: sorted(person.glob("*.jpg")) for person in sorted(folder.iterdir())
    }
    people = {name: photos for name, photos in people.items() if len(photos) >= 10}
    train = [(name, path) for name, photos in people.items() for path in photos[:5]]
    tests = {
        "LFW": [
            (name, path) for name, photos in people.items() for path in photos[5:10]
        ]
    }
    measure(partface, train, tests, cropped, crops=True)
    measure(partface, train, tests, unchanged, crops=False)


def ar(partface: Path, folder: Path) -> None:
    """The first visit's seven bare faces are enrolled, and the covered ones of both visits are probes."""

    def shots(*numbers: int) -> Photos:
        return [
            (path.stem[:5], path)
            for number in numbers
            for path in sorted(folder.glob(f"?-???-{number:02}.*"))
        ]

    train = shots(*range(1, 8))
    tests = {
        "AR sunglasses": shots(8, 9, 10, 21, 22, 23),
        "AR scarf": shots(11, 12, 13, 24, 25, 26),
    }
    measure(partface, train, tests, unchanged, crops=True)
    measure(partface, train, tests, padded, crops=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("partface", type=Path, help="the command's binary")
    parser.add_argument("data", type=Path, help="the folder of data sets")
    arguments = parser.parse_args()
    print(
        "| Probes | Images | Enrolled | Found (%) | Ranked first (%) | Named rightly (%) | Named wrongly (%) |"
    )
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for name, experiment in [("lfw", lfw), ("ar", ar)]:
        if (arguments.data / name).is_dir():
            experiment(arguments.partface.resolve(), arguments.data / name)


if __name__ == "__main__":
    main()
