"""The JavaScript that `--target=wgsl` generates, and the page in examples/webgpu.

$FFTC_SCREENSHOT names a .png to keep of the page.
"""

import base64
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from browser import browse
from harness import FFTC, INPUTS, ROOT, run

SOURCE = """
kernel forward(x: complex<f32>[batch, 60]) = DFT(60) · x;
kernel scaled(x: complex<f32>[batch, 60], s: f32) = s * IDFT(60) · x;
kernel planar(x: complex<f32>[batch, 4096]) = DFT(4096) · x;
kernel passes(x: complex<f32>[batch, 10000]) = DFT(10000) · x;
kernel prime(x: complex<f32>[batch, 97]) = DFT(97) · x;
kernel narrow(x: u8[batch, 7]) -> i16[batch, 7] = DCT(2, 7) · x;
kernel clamp(x: f32[2]) = max(min(x, 3.4028234663852886e38), -3.4028234663852886e38);
kernel halves(x: complex<f32>[10]) -> split complex<f32>[10] = DFT(10) · x;
kernel huge(x: f32[40000000]) = 2 * x;
"""
PRELUDE = """
const kernels = await import("/kernels.js");
const { openDevice, makeBuffer, upload, submit } = await import("/webgpu.js");
const device = await openDevice();
"""
RANDOM = np.random.default_rng(0)


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    shutil.copytree(ROOT / "examples/webgpu", folder, dirs_exist_ok=True)
    shutil.copy(INPUTS / "webgpu.js", folder)
    (folder / "kernels.fftc").write_text(SOURCE, encoding="utf-8")
    (folder / "empty.html").write_text("<!doctype html>")
    for name in ("kernels", "levels"):
        run(FFTC, f"{name}.fftc", "--target=wgsl", "-o", f"{name}.js", cwd=folder)
    with browse(folder, tmp_path_factory.mktemp("profile")) as opened:
        yield opened


def call(page, body, x=()):
    """`x` is a buffer with those values, and `out` one of its size."""
    page.visit("empty.html")
    floats = np.asarray(x, np.complex64).view(np.float32).ravel().tolist()
    buffers = f"const x = upload(device, Float32Array.from({floats}));"
    return page.run(f"{PRELUDE}{buffers} const out = makeBuffer(device, x.size); {body}")


def draw(*shape):
    return RANDOM.uniform(-1, 1, (*shape, 2)).astype(np.float32).view(np.complex64)[..., 0]


def assert_close(floats, expected):
    error = np.array(floats, float).view(complex) - expected.ravel()
    assert np.linalg.norm(error) < 4e-7 * np.linalg.norm(expected)


@pytest.mark.parametrize(
    ("name", "shape"),
    [("forward", (77, 60)), ("planar", (2, 4096)), ("passes", (2, 10000)), ("prime", (35, 97))],
)
def test_out_of_place_and_in_place(name, shape, page):
    x = draw(*shape)
    body = f"""
    const kernel = await kernels.{name}(device), batch = {len(x)};
    return [await submit(device, [kernel.bind({{ out, x, batch }})], out),
            await submit(device, [kernel.bind({{ out: x, x, batch }})], x)];"""
    for result in call(page, body, x):
        assert_close(result, np.fft.fft(x.astype(complex)))


def test_two_kernels_in_one_pass_at_an_offset(page):
    x = draw(4, 60)
    body = """
    const rest = { buffer: x, offset: 480 }, batch = 3;
    const first = (await kernels.forward(device)).bind({ out, x: rest, batch });
    const second = (await kernels.scaled(device)).bind({ out: rest, x: out, s: 5, batch });
    second.set({ s: -2 });
    return await submit(device, [first, second], x);"""
    assert_close(call(page, body, x), x * [[1], [-2], [-2], [-2]])


def test_batch_past_the_limits_of_a_binding_and_a_dispatch(page):
    x = draw(301, 60)
    body = """
    const { limits } = device, lowered = {};
    for (const name in limits) lowered[name] = limits[name];
    lowered.maxStorageBufferBindingSize = 100000;
    lowered.maxComputeWorkgroupsPerDimension = 2;
    Object.defineProperty(device, "limits", { value: lowered });
    const kernel = await kernels.forward(device);
    return await submit(device, [kernel.bind({ out, x, batch: 301 })], out);"""
    assert_close(call(page, body, x), np.fft.fft(x.astype(complex)))


def test_narrow_integers_leave_their_neighbours(page):
    x = RANDOM.integers(0, 256, (3, 7))
    body = f"""
    const bytes = upload(device, Uint8Array.from({x.ravel().tolist()}));
    const words = upload(device, new Int16Array(24).fill(-7));
    const kernel = await kernels.narrow(device);
    const bound = kernel.bind({{ out: {{ buffer: words, offset: 2 }}, x: bytes, batch: 3 }});
    return await submit(device, [bound], words, Int16Array);"""
    result = call(page, body)
    expected = 2 * x @ np.cos(np.pi * np.outer(np.arange(7) + 0.5, np.arange(7)) / 7)
    assert result[:1] + result[22:] == [-7] * 3
    assert np.abs(result[1:22] - expected.ravel()).max() < 0.501


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("k.bind({ out, x })", "forward needs batch; it takes out, x, batch"),
        ("k.bind({ out, x, y: x, batch: 1 })", "forward has no y"),
        ("k.bind({ out, x: [1], batch: 1 })", "x must be a GPUBuffer"),
        ("k.bind({ out, x, batch: 1.5 })", "batch must be a whole number"),
        ("k.bind({ out, x, batch: 3 })", "out spans the bytes from 0 to 1440, and its buffer has"),
        ("k.bind({ out, x: { buffer: x, offset: 4 }, batch: 1 })", "a multiple of 8"),
        ("k.bind({ out: x, x: { buffer: x, offset: 480 }, batch: 1 })", "are not in place"),
        (
            "const y = makeBuffer(device, 16e7); (await kernels.huge(device)).bind({out: y, x: y})",
            "past the device's limit of 134217728",
        ),
        (
            """const out_im = { buffer: out, offset: 40 };
            (await kernels.halves(device)).bind({ x, out_re: out, out_im })""",
            "out_re and out_im share a block of 256 bytes",
        ),
        ("device.destroy(); await device.lost; k.bind({ out, x, batch: 1 })", "the device is lost"),
    ],
)
def test_bad_call(statement, message, page):
    body = f"""
    const k = await kernels.forward(device);
    try {{ {statement}; }} catch (error) {{ return error.message; }}"""
    assert message in call(page, body, draw(2, 60))


def take_picture(page):
    """Returns the red of each of the canvas's pixels on the screen, a few frames from now."""
    status = page.run("""
    const count = () => +(document.body.dataset.pictures ?? 0), wanted = count() + 3;
    const status = document.querySelector("#status");
    while (count() < wanted && !status.textContent) await new Promise(requestAnimationFrame);
    return status.textContent;""")
    assert not status
    screenshot = page.ask("Page.captureScreenshot")["data"]
    red = page.run(f"""
    const image = new Image(), canvas = document.querySelector("canvas");
    image.src = "data:image/png;base64,{screenshot}";
    await image.decode();
    const box = canvas.getBoundingClientRect(), {{ width, height }} = canvas;
    const copy = new OffscreenCanvas(width, height).getContext("2d");
    copy.drawImage(image, box.x, box.y, box.width, box.height, 0, 0, width, height);
    return Array.from(copy.getImageData(0, 0, width, height).data.filter((_, i) => i % 4 == 0));""")
    return np.reshape(red, (257, 513))[::-1, 2:-2], base64.b64decode(screenshot)


def test_spectrogram_page(page):
    page.visit("index.html")
    # The siren repeats every second, so pictures at times left to chance can be alike.
    page.run("performance.now = () => 5000")
    first, screenshot = take_picture(page)
    page.run("performance.now = () => 5250")
    second, _ = take_picture(page)
    if path := os.environ.get("FFTC_SCREENSHOT"):
        Path(path).write_bytes(screenshot)
    tone, silence, siren = 1000 * 512 // 16000, 8, slice(90, 230)
    assert first[tone].min() > 200
    assert first[silence].max() < 50
    assert first[siren].max(axis=0).min() > 200
    assert np.abs(first[siren] - second[siren]).max() > 100, "the picture stands still"

    page.run("document.querySelector('#listen').click()")
    assert any(np.median(take_picture(page)[0][tone]) < 200 for _ in range(20)), "no microphone"
