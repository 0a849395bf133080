"""Runs the race in a prepared folder."""

import argparse
import multiprocessing
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from .. import tuned
from ..cases import BenchError, Case, parse_cases
from ..compiler import split_flags
from ..reference import has_long_double_fft
from . import report
from .cases import Folder, add_selection
from .measure import DeviceFaultError, Method, Result, describe_setup, measure

T = TypeVar("T")


class Worker:
    """A process that is replaced after any failure, since a fault ruins CUDA for good."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        self._pool = self._pool or ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        try:
            return self._pool.submit(function, *arguments).result()
        except Exception:
            self.close()
            raise

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()
        self._pool = None


def race_case(worker: Worker, folder: Folder, case: Case, method: Method) -> Result:
    failures: dict[str, str] = {}
    while True:
        try:
            return worker.call(measure, case, folder, method, failures)
        except DeviceFaultError as fault:
            name, message = fault.args
            failures[name] = message
        except BrokenProcessPool:
            return Result(failures=failures | {"the race": "crashed"})
        except BenchError as error:
            return Result(failures=failures | {"the race": str(error)})


def run(folder: Folder, cases: list[Case], options: argparse.Namespace) -> None:
    with_errors = not options.no_errors and has_long_double_fft()
    method = Method(
        options.bytes, options.quick, not options.no_cufft, with_errors, not options.no_times
    )
    with closing(Worker()) as worker:
        setup = f"{worker.call(describe_setup, method)}, over {method.bytes / 2**20:.4g} MiB"
        print(f"{setup}.", flush=True)
        results = {}
        for case in cases:
            if sys.stderr.isatty():
                print(f"Timing {case}\033[K", end="\r", file=sys.stderr)
            results[case] = race_case(worker, folder, case, method)

    report.print_times(results)
    report.print_convolutions(results)
    report.print_tensor_cores(results)
    report.print_latencies(results)
    report.print_other_builds(results)
    if with_errors:
        report.print_errors(results)
        report.print_ranges(results)
    elif not options.no_errors:
        print("\nErrors were not measured: that needs NumPy 2.")
    if options.json:
        report.write_json(results, setup, options.json)
    failures = [
        f"\n  {case}: {name}: {message}"
        for case, result in results.items()
        for name, message in result.failures.items()
    ]
    if failures:
        sys.stdout.flush()
        raise BenchError(f"these failed:{''.join(failures)}")


def add_options(parser: argparse.ArgumentParser) -> None:
    add_selection(parser)
    add = parser.add_argument
    add("--quick", action="store_true", help="fewer runs: for tuning, not for figures")
    add("--no-cufft", action="store_true", help="check against NumPy, and race the copy alone")
    add("--no-errors", action="store_true", help="leave out the table of rounding errors")
    add("--no-times", action="store_true", help="only check each kernel, as for a sanitizer")
    add("--json", type=Path, metavar="FILE", help="also write all results there")


def narrow(cases: list[Case], options: argparse.Namespace) -> list[Case]:
    groups = options.classes.split(",") if options.classes else []
    sizes = [case.size for case in parse_cases({"": options.sizes})] if options.sizes else []
    if groups or sizes:
        cases = [case for case in cases if case.group in groups or case.size in sizes]
    cases = [case for case in cases if options.precision in (None, case.precision)]
    if not cases:
        raise BenchError("no such case was prepared")
    return cases


def tune(words: list[str]) -> None:
    arguments, flags = split_flags(words)
    options = tuned.parse_options(["--target=cuda", *arguments])
    if not options.fftc:
        raise BenchError("this folder holds no compiler; name one with --fftc")
    with tempfile.TemporaryDirectory(prefix="fftc-bench-") as scratch:
        tuned.run(options, flags, Path(scratch))


def main(path: Path) -> None:
    """The entry of a prepared folder."""
    parser = argparse.ArgumentParser(
        description="Races the kernels in this folder against cuFFT. See also `run tuned -h`."
    )
    add_options(parser)
    folder = Folder(path)
    try:
        if sys.argv[1:2] == ["tuned"]:
            tune(sys.argv[2:])
        else:
            options = parser.parse_args()
            run(folder, narrow(folder.load(), options), options)
    except (BenchError, OSError) as error:
        sys.exit(f"error: {error}")
