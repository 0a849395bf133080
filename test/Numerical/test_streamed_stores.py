"""Plans for Zen and Xeons, whose largest loops store past the caches."""

from ctypes import c_void_p

import numpy as np
import pytest

from harness import FFTC, run, skip_unless_host_runs
from test_threads import Subject, check_bits


@pytest.mark.parametrize(
    ("cpu", "level", "shape"),
    [
        ("znver1", "x86-64-v3", (2**20,)),
        ("znver1", "x86-64-v3", (1024, 1280)),
        ("znver2", "x86-64-v3", (2**21,)),
        ("sapphirerapids", "x86-64-v4", (2**21,)),
    ],
)
def test_any_alignment_and_threads_give_the_same_bits(cpu, level, shape, tmp_path):
    subject = Subject(f"DFT({', '.join(map(str, shape))}) · x", shape)
    library = subject.compile(tmp_path, f"--cpu={cpu}")
    assert "vmovntps" in run(FFTC, tmp_path / "k.fftc", f"--cpu={cpu}", "--emit=asm")
    skip_unless_host_runs(level)
    x = np.random.default_rng(0).uniform(-1, 1, subject.scalars).astype(np.float32)
    memory = np.empty(subject.scalars + 32, np.float32)
    results = set()
    for offset in (0, 4, 16, 32):
        out = memory[(-memory.ctypes.data % 64 + offset) // 4 :][: subject.scalars]
        out[...] = np.nan
        assert library.k(c_void_p(out.ctypes.data), c_void_p(x.ctypes.data), None) == 0
        results.add(out.tobytes())
    assert len(results) == 1
    expected = np.fft.fftn(x.view(np.complex64).reshape(shape).astype(complex)).ravel()
    assert np.linalg.norm(out.view(np.complex64) - expected) < 5e-7 * np.linalg.norm(expected)
    check_bits(subject, library)
