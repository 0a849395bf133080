"""Checks and times the contestants of a case, in a process that a fault may ruin."""

import functools
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from ..cases import SEPARATE, ZEROS, BenchError, Case, get_scalar_bytes
from ..reference import Array, make_hermitian, pad, random_input, signal_part
from .cases import LATENCY, OURS, SPLIT, Folder, count_items
from .checks import ERROR_POINTS, Judge
from .cufft import Cufft, has_transform
from .latency import Timer, plan_bursts
from .libraries import CheckedCall, Device, Enqueue, Job, Steps, bind_kernel
from .storage import decode, encode, get_host_dtype, rounded

PEER, COPY, MULTIPLY = "cuFFT", "copy", "multiply"
CALLS_A_RUN = 3
# The greatest magnitudes of the inputs on which the class `split` is judged.
RANGES = (1, 1000, 1e-20, 1e20)

Bound = TypeVar("Bound", bound=Enqueue)
Binder = Callable[[Job], CheckedCall]


@dataclass(frozen=True)
class Method:
    bytes: int
    is_quick: bool
    with_cufft: bool
    with_errors: bool
    with_times: bool

    @property
    def rounds(self) -> int:
        if not self.with_times:
            return 0
        return 3 if self.is_quick else 15

    @property
    def latency_calls(self) -> int:
        return 100 if self.is_quick else 1000

    def has_peer(self, case: Case) -> bool:
        return self.with_cufft and has_transform(case)


@dataclass
class Result:
    """Each table is by contestant."""

    batch: int = 0
    launches: int | None = None  # In a call of the default build.
    microseconds: dict[str, float] = field(default_factory=dict)
    errors: dict[str, float] = field(default_factory=dict)
    # An error for each of the RANGES.
    range_errors: dict[str, list[float]] = field(default_factory=dict)
    keeps_zeros: dict[str, bool] = field(default_factory=dict)
    # The microseconds for each way of calling.
    latencies: dict[str, dict[str, float]] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)


class DeviceFaultError(Exception):
    """A contestant has ruined the context. The arguments are its name and the message."""


get_device = functools.cache(Device)
get_cufft = functools.cache(Cufft)
# The inputs stay on the device until the process ends.
_inputs = ExitStack()


@functools.cache
def get_input(precision: str, size: int) -> tuple[Array, int]:
    """Returns `size` bytes of random scalars, and their address on the device."""
    count = size // get_scalar_bytes(precision)
    scalars = np.random.default_rng(0).random(count, get_host_dtype(precision, False))
    scalars -= 0.5
    stored = encode(precision, scalars)
    address = _inputs.enter_context(get_device().allocate(size))
    get_device().upload(address, stored)
    return decode(precision, stored, False), address


def describe_setup(method: Method) -> str:
    peer = f" against {get_cufft().version}" if method.with_cufft else ""
    return f"fftc{peer}, on {get_device().name}"


def list_binders(builds: dict[str, Path], case: Case, method: Method) -> dict[str, Binder]:
    binders: dict[str, Binder] = {
        name: functools.partial(bind_kernel, path) for name, path in builds.items()
    }
    if method.has_peer(case) and not case.transform.is_convolution:
        binders[PEER] = get_cufft().bind
    return binders


@contextmanager
def blame(name: str, result: Result) -> Iterator[None]:
    """Lists an error as the failure of one contestant."""
    try:
        yield
    except (BenchError, OSError, AttributeError) as error:
        if get_device().has_faulted():
            raise DeviceFaultError(name, f"faulted ({error})") from None
        result.failures[name] = str(error)


def admit(
    job: Job,
    binders: Mapping[str, Callable[[Job], Bound]],
    judge: Judge,
    method: Method,
    result: Result,
) -> dict[str, Bound]:
    """Returns the contestants whose results are right."""
    admitted = {}
    for name in sorted(binders, key=lambda name: name != PEER):
        if name in result.failures:
            continue
        with blame(name, result):
            enqueue = binders[name](job)
            job.device.fill_with_nan(job.target, job.output_bytes)
            enqueue()
            if name == PEER:
                judge.trust(PEER)
            else:
                judge.check()
            if method.with_errors and name != SEPARATE:
                result.errors[name] = judge.measure_error()
            admitted[name] = enqueue
    return admitted


def admit_convolution(
    job: Job, x: Array, h: Array, builds: dict[str, Path], method: Method, result: Result
) -> dict[str, Enqueue]:
    steps = Steps(job, h, builds[SEPARATE])
    binders: dict[str, Callable[[Job], Enqueue]] = {**list_binders(builds, job.case, method)}
    binders[SEPARATE] = lambda _: steps.bind()
    if method.has_peer(job.case):
        binders[PEER] = lambda _: steps.bind(get_cufft().bind)
    admitted = admit(job, binders, Judge(job, x, h), method, result)
    if SEPARATE in admitted:
        admitted[MULTIPLY] = steps.bind_multiply()
    return admitted


def admit_padded(
    job: Job, x: Array, h: Array, builds: dict[str, Path], method: Method, result: Result
) -> dict[str, Enqueue]:
    """The rivals get the same signal among explicit zeros."""
    transform = job.case.transform
    padded = pad(transform, x)
    source, target = job.upload(padded), job.allocate(job.batch * job.case.explicit.output_bytes)
    explicit = replace(job, case=job.case.explicit, source=source, target=target)
    theirs = {name: builds[name] for name in (SEPARATE, ZEROS)}
    rivals = admit_convolution(
        explicit, padded, h, theirs, replace(method, with_errors=False), result
    )
    rivals.pop(MULTIPLY, None)
    judge = Judge(job, x, h)
    if PEER in rivals:
        rivals[PEER]()
        judge.trust(PEER, Judge(explicit, padded).fetch_items(job.batch)[signal_part(transform)])
    ours = {name: path for name, path in builds.items() if name not in theirs}
    return {**admit(job, list_binders(ours, job.case, method), judge, method, result), **rivals}


def measure_ranges(job: Job, binders: dict[str, Binder], result: Result) -> None:
    """Judges a few items of each magnitude, and of zeros."""
    case = job.case
    batch = min(job.batch, max(1, ERROR_POINTS // case.points))
    unit = random_input(case.transform, case.precision, batch, np.random.default_rng(2))
    for magnitude in (*RANGES, 0):
        data = rounded(case.precision, magnitude * unit)
        scaled = replace(job, batch=batch, source=job.upload(data))
        judge = Judge(scaled, data)
        for name in [name for name in binders if name not in result.failures]:
            with blame(name, result):
                job.device.fill_with_nan(scaled.target, scaled.output_bytes)
                binders[name](scaled)()
                if magnitude:
                    result.range_errors.setdefault(name, []).append(judge.measure_error())
                else:
                    result.keeps_zeros[name] = not judge.fetch_items(batch).any()


def race_latency(job: Job, data: Array, folder: Folder, method: Method, result: Result) -> None:
    stream = job.resources.enter_context(job.device.create_stream())
    job = replace(job, stream=stream)
    judge, timer = Judge(job, data), Timer(folder.timer, job)
    binders = list_binders(folder.builds(job.case), job.case, method)
    plans = {}
    for name, plain in admit(job, binders, judge, method, result).items():
        with blame(name, result):
            plans[name] = plan_bursts(job, plain, judge, method.latency_calls)
    for _ in range(method.rounds):
        for name, ways in plans.items():
            best = result.latencies.setdefault(name, {})
            for way, bursts in ways.items():
                best[way] = min(best.get(way, math.inf), 1e6 * timer.seconds(bursts))


def race_batch(job: Job, data: Array, folder: Folder, method: Method, result: Result) -> None:
    case, device, transform = job.case, job.device, job.case.transform
    builds = folder.builds(case)
    binders = list_binders(builds, case, method)
    source, peers_job = job.source, None
    if transform.kind == "c2r":
        data = data.copy()
        make_hermitian(transform, data)
        data = rounded(case.precision, data)
        job = replace(job, source=job.upload(data))
    if transform.kind == "c2r" and PEER in binders:
        # cuFFT may ruin this kind's input, so it gets its own.
        peers_job = own = replace(job, source=job.upload(data))
        binders[PEER] = lambda _: get_cufft().bind(own)
    if transform.is_convolution:
        h = random_input(transform.inverse, "f64", 1, np.random.default_rng(1))
        h = rounded(case.precision, h)
        job = replace(job, h=job.upload(h))
        admit_all = admit_padded if transform.is_padded else admit_convolution
        contestants = admit_all(job, data, h, builds, method, result)
    else:
        contestants = {**admit(job, binders, Judge(job, data), method, result)}
    moved = (job.input_bytes + job.output_bytes) // 2
    contestants[COPY] = lambda: device.copy(job.target, source, moved)
    for _ in range(method.rounds):
        if peers_job:
            device.copy(peers_job.source, job.source, job.input_bytes)
        for name, enqueue in contestants.items():
            time = 1e6 * device.seconds(enqueue, CALLS_A_RUN)
            result.microseconds[name] = min(result.microseconds.get(name, math.inf), time)
    if case.group == SPLIT and method.with_errors:
        measure_ranges(job, binders, result)
    if OURS in contestants:
        try:
            result.launches = device.count_launches(
                lambda stream: bind_kernel(builds[OURS], replace(job, stream=stream))
            )
        except (BenchError, AttributeError) as error:
            result.failures["counting launches"] = str(error)


def measure(case: Case, folder: Folder, method: Method, failures: dict[str, str]) -> Result:
    """Leaves out the contestants that are among the `failures` already."""
    device, transform = get_device(), case.transform
    result = Result(count_items(case, method.bytes), failures=failures)
    item_bytes = max(case.explicit.input_bytes, case.explicit.output_bytes)
    size = max(method.bytes - method.bytes % (2 * case.scalar_bytes), item_bytes)
    scalars, source = get_input(case.precision, size)
    data = scalars[: result.batch * transform.input_scalars]
    data = data.view(get_host_dtype(case.precision, transform.complex_input))
    data = data.reshape(result.batch, *transform.input_shape)
    with ExitStack() as resources:
        target = resources.enter_context(device.allocate(size))
        job = Job(case, result.batch, device, source, target, resources)
        if case.group == LATENCY:
            race_latency(replace(job, is_batched=False), data, folder, method, result)
        else:
            race_batch(job, data, folder, method, result)
    return result
