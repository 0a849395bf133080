"""The arrays of PyTorch, CuPy and JAX. These tests need the library, and a real GPU."""

import numpy as np
import pytest
import scipy.fft

import fftc

X = np.random.default_rng(0).random((6, 40)).astype(np.float32)
SOURCE = "kernel k(x: f32[batch, 40], gain: f32) -> f32[batch, 40] = gain * DCT(2, 40) * x;"


class Torch:
    def __init__(self):
        self.module = pytest.importorskip("torch")
        if not self.module.cuda.is_available():
            pytest.skip("PyTorch finds no GPU")

    def upload(self, x):
        return self.module.from_numpy(x).cuda()

    def download(self, array):
        return array.cpu().numpy()

    def new_stream(self):
        return self.module.cuda.stream(self.module.cuda.Stream())


class Cupy:
    def __init__(self):
        self.module = pytest.importorskip("cupy")
        if not self.module.is_available():
            pytest.skip("CuPy finds no GPU")
        self.upload, self.download = self.module.asarray, self.module.asnumpy

    def new_stream(self):
        return self.module.cuda.Stream(non_blocking=True)


class Jax:
    def __init__(self):
        self.module = pytest.importorskip("jax")
        if self.module.default_backend() != "gpu":
            pytest.skip("JAX finds no GPU")
        self.upload, self.download = self.module.device_put, np.asarray


def check(library, found, expected):
    assert found.__dlpack_device__()[0] == 2
    np.testing.assert_allclose(library.download(found), expected, atol=1e-4, strict=True)


@pytest.mark.parametrize("make_library", [Torch, Cupy, Jax])
def test_transforms(make_library):
    library = make_library()
    d = library.upload(X)
    assert type(fftc.fft.fft(d)) is type(d)
    check(library, fftc.fft.ifft(d, axis=0), scipy.fft.ifft(X, axis=0))
    check(library, fftc.fft.rfft(d[::2, 1::3], n=64), scipy.fft.rfft(X[::2, 1::3], n=64))
    check(library, fftc.fft.dctn(d.T, s=(16, 4)), scipy.fft.dctn(X.T, s=(16, 4)))
    check(library, fftc.fft.irfft2(fftc.fft.rfft2(d)), X)
    check(library, fftc.compile(SOURCE, target="cuda")(d, 2), 2 * scipy.fft.dct(X))
    check(library, d, X)


@pytest.mark.parametrize("make_library", [Torch, Cupy])
def test_in_place(make_library):
    library = make_library()
    d = library.upload(X)
    assert fftc.compile(SOURCE, target="cuda")(d, 3, out=d) is d
    check(library, d, 3 * scipy.fft.dct(X))


@pytest.mark.parametrize("make_library", [Torch, Cupy])
def test_work_keeps_its_place_in_a_busy_stream(make_library):
    library = make_library()
    with library.new_stream():
        d = library.upload(np.zeros((1 << 16, 1024), np.float32))
        fftc.fft.rfft(d)
        for _ in range(200):
            d += 1
        spectrum = fftc.fft.rfft(d, norm="forward")
        d += 1
        check(library, spectrum[:, 0], np.full(len(d), 200, np.complex64))
