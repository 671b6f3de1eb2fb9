"""Which device to compute on, and in which precision."""

import platform
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import torch

from helpers.errors import UserError
from helpers.settings import Settings


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype  # of the matrix products; weights, sums and the optimiser stay in fp32

    @property
    def row_multiple(self) -> int:
        """A CPU compiles its kernels for each new row length, so rows are rounded up to a few lengths."""
        return 32 if self.device.type == "cpu" else 1

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, self.dtype, enabled=self.dtype != torch.float32)

    def map(self, work: Callable[[Any], Any], batches: Sequence[Any]) -> list[Any]:
        """On a CPU, the cores take a batch each. Sharing one batch, they would wait for each other at every call."""
        threads = torch.get_num_threads()
        streams = min(threads, len(batches) // 2) if self.device.type == "cpu" else 1
        if streams <= 1:
            return list(map(work, batches))
        try:
            with ThreadPoolExecutor(streams, initializer=torch.set_num_threads, initargs=(threads // streams,)) as pool:
                return list(pool.map(work, batches))
        finally:
            torch.set_num_threads(threads)  # a thread's setting also becomes the default for new threads

    def __str__(self) -> str:
        if self.device.type == "cuda":
            name = torch.cuda.get_device_name(self.device)
        elif self.device.type == "cpu":
            processor = torch.cpu.get_capabilities().get("cpu_name") or platform.machine()
            name = f"{processor}, {torch.get_num_threads()} threads"
        else:
            name = self.device.type.upper()
        return f"{name}, {str(self.dtype).removeprefix('torch.')}"


def pick_hardware(settings: Settings) -> Hardware:
    device = _pick_device(settings.device)
    return Hardware(device, torch.float32 if settings.precision == "fp32" else _fastest_dtype(device))


def _pick_device(name: str) -> torch.device:
    present = [f"cuda:{index}" for index in range(torch.cuda.device_count())] if torch.cuda.is_available() else []
    present += ["mps", "cpu"] if torch.backends.mps.is_available() else ["cpu"]
    chosen = {"auto": present[0], "cuda": "cuda:0"}.get(name, name)
    if chosen not in present:
        raise UserError(f"The setting device cannot be {name!r}. This machine has: {', '.join(present)}.")
    return torch.device(chosen)


def _fastest_dtype(device: torch.device) -> torch.dtype:
    """Emulated bf16 is slower than fp32, so ask whether the hardware has it, not whether torch accepts it."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.get_device_capability(device)[0] >= 8 else torch.float16
    if device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"):
        return torch.bfloat16
    return torch.float32
