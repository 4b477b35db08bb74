"""Holds `gpuvet stft` against librosa for every option, on real speech.

usage: python against_librosa.py GPUVET [OPTION...]    (needs librosa; OPTIONs go to gpuvet)
"""

import itertools
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import librosa
import numpy as np
import soundfile

SPEECH = Path(os.environ.get("GPUVET_TEST_SPEECH", "/usr/share/pocketsphinx/test/data/librivox"))
WINDOWS = {"hann": "hann", "hamming": "hamming", "blackman": "blackman", "rect": "boxcar"}
PADS = {None: "constant", "zero": "constant", "reflect": "reflect"}
DB_TOLERANCE = 0.01  # within 80 dB of the peak; float32 rounding dominates far below it


@dataclass(frozen=True)
class Case:
    size: int = 512
    hop: int | None = None
    window: str = "hann"
    window_length: int | None = None
    pad: str | None = None
    scale: str = "power"
    mel: int | None = None
    channel: int | None = None

    def words(self) -> list[str]:
        given = {name: value for name, value in vars(self).items() if value is not None}
        return [f"--{name.replace('_', '-')}={value}" for name, value in given.items()]

    def tolerance(self) -> float:
        """Sizes with a prime factor above 5 may take Bluestein's longer route."""
        rest = self.size
        for prime in (2, 3, 5):
            while rest % prime == 0:
                rest //= prime
        return 1e-6 if rest == 1 else 1e-5


def cases() -> Iterator[Case]:
    outputs = [(scale, None) for scale in ("power", "magnitude", "db", "complex")]
    outputs += [(scale, 80) for scale in ("power", "magnitude", "db")]
    for window, pad, (scale, mel) in itertools.product(WINDOWS, PADS, outputs):
        yield Case(400, 160, window, None, pad, scale, mel)
        yield Case(512, None, window, 301, pad, scale, mel)
    sizes = (2, 3, 75, 256, 320, 441, 1021, 1024, 2048, 4096, 65521, 65536)
    for size, pad in itertools.product(sizes, PADS):
        yield Case(size, max(size // 3, 1), pad=pad, scale="complex")
    yield from (Case(64, hop, pad="reflect") for hop in (1, 64, 65, 5000))
    yield from (Case(2048, mel=mel) for mel in (1, 128))
    yield from (Case(channel=channel) for channel in (0, 1))


def reflects_too_little(case: Case, count: int) -> bool:
    """librosa reflects only the frames that need it. If that is one frame, centred on the very
    end, its last sample comes out other than from numpy.pad."""
    hop = case.hop or (case.window_length or case.size) // 4
    return case.size % 2 == 0 and hop >= case.size // 2 and count % hop == 0


def expected(case: Case, path: Path) -> np.ndarray:
    samples, rate = librosa.load(path, sr=None, mono=case.channel is None, dtype=np.float64)
    samples = samples if case.channel is None else samples[case.channel]
    center = case.pad is not None
    if case.pad == "reflect" and reflects_too_little(case, len(samples)):
        samples, center = np.pad(samples, case.size // 2, mode="reflect"), False
    spectrum = librosa.stft(
        samples,
        n_fft=case.size,
        hop_length=case.hop,
        win_length=case.window_length,
        window=WINDOWS[case.window],
        center=center,
        pad_mode=PADS[case.pad],
    )
    if case.scale == "complex":
        return spectrum.T
    values = np.abs(spectrum) ** (1 if case.scale == "magnitude" else 2)
    if case.mel:
        values = librosa.feature.melspectrogram(S=values, sr=rate, n_mels=case.mel)
    return (librosa.power_to_db(values, top_db=None) if case.scale == "db" else values).T


def error_of(case: Case, got: np.ndarray, wanted: np.ndarray) -> float:
    if got.shape != wanted.shape or not np.isfinite(got).all():
        return float("inf")
    if case.scale == "db":
        return float(np.abs(got - wanted)[wanted > wanted.max() - 80].max())
    return float(np.linalg.norm(got - wanted) / np.linalg.norm(wanted))


def write_inputs(folder: Path) -> tuple[Path, Path]:
    """Two speakers in stereo, and a clip that is shorter than its padding."""
    left, right = (soundfile.read(path)[0] for path in sorted(SPEECH.glob("*.wav"))[:2])
    soundfile.write(folder / "long.wav", np.stack([left, np.resize(right, len(left))], 1), 16000)
    soundfile.write(folder / "short.wav", left[20000:20100], 22050)
    return folder / "long.wav", folder / "short.wav"


def main(program: str, options: list[str]) -> int:
    warnings.simplefilter("ignore")
    failures, worst = 0, {"linear": 0.0, "db": 0.0}
    with tempfile.TemporaryDirectory() as folder:
        long, short = write_inputs(Path(folder))
        out = Path(folder, "out.npy")
        runs = [(case, long) for case in cases()]
        runs += [(Case(pad=pad, scale="complex"), short) for pad in ("zero", "reflect")]
        for case, path in runs:
            subprocess.run([program, "stft", path, "-o", out, *case.words(), *options], check=True)
            error = error_of(case, np.load(out), expected(case, path))
            kind = "db" if case.scale == "db" else "linear"
            worst[kind] = max(worst[kind], error)
            if error > (DB_TOLERANCE if kind == "db" else case.tolerance()):
                failures += 1
                print(f"FAILED {' '.join(case.words())} on {path.name}: {error:.2g}")
    print(
        f"{len(runs) - failures} of {len(runs)} equal librosa {librosa.__version__}; "
        f"worst relative L2 {worst['linear']:.2g}, worst dB {worst['db']:.2g}"
    )
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]) if len(sys.argv) > 1 else __doc__)
