"""The peer of gpuvet's tensor load: a cuBLAS bf16 loop on random data, through PyTorch.

load_peer.py tensor           holds the loop for 20 s
load_peer.py burn GPUVET      holds gpuvet's burn-in and the loop twice each, for 60 s at a time
"""

import json
import os
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

import pynvml
import torch

SIDE = 8192
MEMORY_TEMPERATURE_FIELD = 82
BURN_SECONDS = float(os.environ.get("GPUVET_BENCH_BURN", "60"))

pynvml.nvmlInit()
gpu = pynvml.nvmlDeviceGetHandleByIndex(0)


class Outcome(NamedTuple):
    starting_c: float
    watts: float
    core_c: float
    memory_c: float
    tflops: float


def read_sensors() -> tuple[float, int, int]:
    """Watts, and the core's and the memory's temperature."""
    memory = pynvml.nvmlDeviceGetFieldValues(gpu, [MEMORY_TEMPERATURE_FIELD])[0].value.uiVal
    core = pynvml.nvmlDeviceGetTemperature(gpu, pynvml.NVML_TEMPERATURE_GPU)
    return pynvml.nvmlDeviceGetPowerUsage(gpu) / 1e3, core, memory


def hold_cublas(seconds: float) -> float:
    """Returns the TFLOP/s of the second half."""
    a, b = (torch.randn(SIDE, SIDE, device="cuda", dtype=torch.bfloat16) for _ in range(2))
    product = torch.mm(a, b.T)
    for _ in range(2):
        start, products = time.monotonic(), 0
        while time.monotonic() < start + seconds / 2:
            for _ in range(100):
                torch.mm(a, b.T, out=product)
            torch.cuda.synchronize()
            products += 100
    return 2 * SIDE**3 * products / (time.monotonic() - start) / 1e12


def hold_burn_in(seconds: float) -> float:
    command = [sys.argv[2], "verify", "--burn", str(seconds), "--force", "--json", "--strict"]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    samples = report["devices"][0]["measured"]["burn"]["samples"]
    rates: list[float] = [sample["flop_per_second"] for sample in samples[len(samples) // 2 :]]
    return statistics.median(rates) / 1e12


def watch(hold: Callable[[float], float]) -> Outcome:
    readings, done = [read_sensors()], threading.Event()

    def keep_reading() -> None:
        while not done.wait(0.25):
            readings.append(read_sensors())

    watcher = threading.Thread(target=keep_reading, daemon=True)
    watcher.start()
    rate = hold(BURN_SECONDS)
    done.set()
    watcher.join()
    watts = statistics.median(reading[0] for reading in readings)
    loaded = [reading for reading in readings if reading[0] > 0.9 * watts]
    core, memory = (statistics.mean(each[i] for each in loaded[-24:]) for i in (1, 2))
    return Outcome(readings[0][1], watts, core, memory, rate)


def print_row(name: str, row: Outcome) -> None:
    limit = pynvml.nvmlDeviceGetEnforcedPowerLimit(gpu) / 1e3
    print(
        f"| {name} | {row.starting_c:g} | {row.watts:.0f} | {row.watts / limit:.1%} | "
        f"{row.core_c:.1f} | {row.memory_c:.1f} | {row.tflops:.0f} |",
        flush=True,
    )


def cool_down(to: int) -> None:
    deadline = time.monotonic() + BURN_SECONDS
    while read_sensors()[1] > to and time.monotonic() < deadline:
        time.sleep(0.25)


def compare_loads() -> None:
    loads = {"gpuvet verify --burn": hold_burn_in, "a cuBLAS loop": hold_cublas}
    outcomes: dict[str, list[Outcome]] = {name: [] for name in loads}
    print(
        f"\nLoads of {BURN_SECONDS:.0f} s: median power,"
        " and mean temperatures of the last 6 s of load\n"
    )
    print("| load | starting C | W | of the limit | core C | memory C | TFLOP/s |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    # Otherwise the first load alone would find the cooler and the server's air cold.
    hold_cublas(BURN_SECONDS / 2)
    time.sleep(BURN_SECONDS / 4)
    start_c = read_sensors()[1]
    # There and back, so that a steady drift of the air counts equally for both.
    for name in [*loads, *reversed(loads)]:
        cool_down(start_c)
        outcomes[name].append(watch(loads[name]))
        print_row(name, outcomes[name][-1])
    for name, rows in outcomes.items():
        print_row(f"{name}, mean", Outcome(*map(statistics.mean, zip(*rows, strict=True))))


if sys.argv[1] == "tensor":
    print(f"| bf16, a cuBLAS loop | 20 | {hold_cublas(20):.0f} | | |")
else:
    compare_loads()
