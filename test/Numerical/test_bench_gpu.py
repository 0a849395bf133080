"""The race for GPUs runs on the stand-in, and outlives bad kernels. No speed is asserted."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from harness import FFTC, ROOT

ENVIRONMENT = os.environ | {
    "LD_LIBRARY_PATH": str(ROOT / "build/test/stand-in"),
    "FFTC_PTXAS": "off",
}
SMALL = ["--bytes", "16K", "--no-cufft", "--quick"]


def python(*arguments):
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, cwd=ROOT, env=ENVIRONMENT, capture_output=True, text=True, check=False
    )


def bench(*options):
    return python("-m", "bench", "gpu", "--fftc", FFTC, *options)


def test_tables():
    done = bench("--sizes", "60,2^3by12,r2c:30,c2r:4by6", *SMALL)
    assert done.returncode == 0, done.stderr
    rows = re.findall(r"^\| custom +\| +(\S+) \| +(f\d\d) \| +(\S+) \|", done.stdout, re.MULTILINE)
    cases = [(size, p) for size in ("60", "8by12", "r2c:30", "c2r:4by6") for p in ("f32", "f64")]
    assert [row[:2] for row in rows] == 2 * cases
    for _, precision, error in rows[len(cases) :]:
        assert 0.1 < float(error) / (2**-23 if precision == "f32" else 2**-52) < 2


def test_prepared_race_goes_on_after_failures(tmp_path):
    done = bench("--sizes", "16,4by4,64", "--precision", "f32", "--prepare", tmp_path / "built")
    assert done.returncode == 0, done.stderr
    folder = (tmp_path / "built").rename(tmp_path / "moved")
    kernels = folder / "kernels"
    # The kernel for 64 points runs past the end of the buffers.
    for variant, size in {"twin-1": "16", "wrong": "4by4", "stray": "64"}.items():
        shutil.copy(kernels / f"{size}-f32-fftc.so", kernels / f"16-f32-{variant}.so")
    (kernels / "4by4-f32-fftc.so").unlink()

    done = python(folder / "run", *SMALL, "--json", tmp_path / "results.json")
    assert done.returncode == 1
    assert "16 f32: wrong: differs from NumPy" in done.stderr
    assert "16 f32: stray: faulted" in done.stderr
    assert "4by4 f32: fftc: " in done.stderr
    assert "| twin-1 " in done.stdout
    cases = json.loads((tmp_path / "results.json").read_text())["cases"]
    timed = [set(case["microseconds"]) for case in cases]
    assert timed == [{"fftc", "twin-1", "copy"}, {"copy"}, {"fftc", "copy"}]

    assert python(folder / "run", *SMALL, "--sizes", "64").returncode == 0

    done = python(folder / "run", *SMALL, "--no-times", "--json", tmp_path / "results.json")
    assert "16 f32: wrong: differs from NumPy" in done.stderr
    cases = json.loads((tmp_path / "results.json").read_text())["cases"]
    assert [case["microseconds"] for case in cases] == [{}, {}, {}]


def race_convolutions(sizes, tmp_path):
    results = tmp_path / "results.json"
    done = bench("--sizes", sizes, "--precision", "f32", *SMALL, "--bytes=2K", "--json", results)
    assert done.returncode == 0, done.stderr
    cases = json.loads(results.read_text())["cases"]
    assert [case["size"] for case in cases] == sizes.split(",")
    for case in cases:
        assert case["launches"] >= 1
        assert 0.1 < case["errors"]["fftc"] / 2**-23 < 4
    return cases


def test_convolutions(tmp_path):
    for case in race_convolutions("conv:12,rconv:4by6", tmp_path):
        assert set(case["microseconds"]) == {"fftc", "separate", "multiply", "copy"}


def test_padded_convolutions(tmp_path):
    for case in race_convolutions("padconv:2by3,padrconv:2by3by4", tmp_path):
        assert set(case["microseconds"]) == {"fftc", "separate", "zeros", "copy"}


def race(tmp_path, *options):
    results = tmp_path / "results.json"
    done = bench(*SMALL, "--json", results, *options)
    assert done.returncode == 0, done.stderr
    return done.stdout, json.loads(results.read_text())["cases"]


@pytest.mark.parametrize(("precision", "epsilon"), [("f16", 2**-10), ("bf16", 2**-7)])
def test_halves(precision, epsilon, tmp_path):
    sizes = "60,c2r:16,conv:64,padrconv:2by3"
    _, cases = race(tmp_path, "--sizes", sizes, "--precision", precision, "--bytes=2K")
    assert [case["batch"] for case in cases] == [8, 56, 8, 42]
    for case in cases:
        assert 0.1 < case["errors"]["fftc"] / epsilon < 0.5


def prepare_as(group, size, precision, folder):
    """Plays a class with one small case, and with the plain kernel for that on tensor cores."""
    assert bench("--sizes", size, "--precision", precision, "--prepare", folder).returncode == 0
    (folder / "cases.json").write_text(json.dumps([[group, size, precision]]))
    plain = folder / f"kernels/{size}-{precision}-fftc.so"
    return plain, plain.with_name(f"{size}-{precision}-tensor.so")


def test_ranges_and_missing_tensor_build(tmp_path):
    plain, tensor = prepare_as("split", "16", "f32", tmp_path)
    done = python(tmp_path / "run", *SMALL)
    assert done.returncode == 1
    assert "16 f32: tensor: " in done.stderr
    assert re.search(r"^\| fftc +\| +16 \|.* exact \|$", done.stdout, re.MULTILINE)

    shutil.copy(plain, tensor)
    assert python(tmp_path / "run", *SMALL, "--json", tmp_path / "results.json").returncode == 0
    (case,) = json.loads((tmp_path / "results.json").read_text())["cases"]
    assert set(case["microseconds"]) == {"fftc", "tensor", "copy"}
    assert len(set(case["range_errors"]["tensor"])) == 4
    assert all(1e-8 < error < 2e-7 for error in case["range_errors"]["tensor"])


def test_latency(tmp_path):
    table, (case,) = race(tmp_path, "--classes=latency", "--precision=f32")
    assert len(case["latencies"]["fftc"]) == 4
    assert all(f"| {way} " in table for way in case["latencies"]["fftc"])


def test_tuning_from_prepared_folder(tmp_path):
    assert bench("--sizes=2", "--prepare", tmp_path).returncode == 0
    options = ["tuned", "--sizes=64", "--precision=f32", "--bytes=4K", "--time=0.2"]
    assert "--fftc" in python(tmp_path / "run", *options).stderr
    done = python(tmp_path / "run", *options, "--fftc", FFTC)
    assert done.returncode == 0, done.stderr
    assert re.search(r"\| custom \| +64 \| +f32 \|", done.stdout)


@pytest.mark.parametrize("option", ["--sizes=256x256", "--classes=pow2", "--bytes=0"])
def test_wrong_call(option):
    done = bench(option)
    assert done.returncode == 2
    assert f"'{option.partition('=')[2]}' is not" in done.stderr
