"""Times the Python peers on the cases that a criterion bench has just run."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

Timed = Callable[[], object]
SECONDS_A_CASE = 0.5
SECONDS_FOR_ONE_CALL = 1.0


@dataclass(frozen=True)
class Case:
    """One shape of one job at one thread count, as the Rust side described it."""

    folder: Path
    record: dict[str, Any]

    @property
    def shape(self) -> str:
        """The last part of the case's name."""
        return str(self.record["shape"])

    @property
    def threads(self) -> int:
        """How many threads the peer may use."""
        return int(self.record["threads"])

    def array(self, name: str) -> NDArray[Any]:
        """The array given to `Case::input` under this name."""
        return np.asarray(np.load(self.folder / self.record["arrays"][name]))

    def number(self, name: str) -> float:
        """The number given to `Case::number` under this name."""
        return float(self.record["numbers"][name])

    def integer(self, name: str) -> int:
        """The same, as an integer."""
        return int(self.number(name))


Prepare = Callable[[Case], Timed | None]
_peers: list[tuple[str, str, Prepare]] = []


def peer(job: str, name: str) -> Callable[[Prepare], Prepare]:
    """Registers a function that prepares the timed call of peer `name` for `job`."""

    def register(prepare: Prepare) -> Prepare:
        _peers.append((job, name, prepare))
        return prepare

    return register


def main(script: str) -> None:
    """Times every registered peer of the topic that `script` is named after."""
    if "--imports-only" in sys.argv:
        return
    path = Path(script).resolve()
    folder = path.parents[2] / "target" / "bench" / path.stem
    if not (folder / "cases.json").exists():
        sys.exit(f"First run: cargo bench -p partface-benches --bench {path.stem}")
    records = json.loads((folder / "cases.json").read_text())
    for record in records:
        record["peers"] = {}
        for job, name, prepare in _peers:
            if job != record["job"]:
                continue
            seconds = _time(prepare, Case(folder, record))
            if seconds is not None:
                record["peers"][name] = seconds
                print(
                    f"{job}/{record['shape']}/{record['threads']}t: "
                    f"{record['seconds'] * 1e3:.3f} ms, {name} {seconds * 1e3:.3f} ms, "
                    f"{seconds / record['seconds']:.1f}x (target {record['target']:g})",
                    flush=True,
                )
    (folder / "cases.json").write_text(json.dumps(records, indent=2))


def _time(prepare: Prepare, case: Case) -> float | None:
    """The median seconds of the prepared call, or None if the peer skips the case."""
    if cv2 := sys.modules.get("cv2"):
        cv2.setNumThreads(case.threads)
    if numba := sys.modules.get("numba"):
        numba.set_num_threads(min(case.threads, numba.config.NUMBA_NUM_THREADS))
    with threadpool_limits(case.threads):
        call = prepare(case)
        if call is None:
            return None
        first = _seconds(call)
        if first > SECONDS_FOR_ONE_CALL:
            return first
        samples = [_seconds(call)]
        deadline = time.perf_counter() + SECONDS_A_CASE - samples[0]
        while time.perf_counter() < deadline:
            samples.append(_seconds(call))
        return statistics.median(samples)


def _seconds(call: Timed) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start
