"""Where the network runs, and in which precision."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

import torch
from torch import distributed

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype
    int8_search: bool = False

    @classmethod
    def best(cls) -> "Hardware":
        """CUDA where present, and bf16 where the hardware has it: emulated, it is slower."""
        if has_working_gpu():
            has_bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
            return cls(torch.device("cuda"), torch.bfloat16 if has_bf16 else torch.float32)
        cpu, features = torch.device("cpu"), torch.cpu.get_capabilities()
        dtype = torch.bfloat16 if features.get("avx512_bf16") else torch.float32
        return cls(cpu, dtype, int8_search=bool(features.get("avx2")))

    def autocast(self) -> torch.autocast:
        """Mixed precision for training, where the weights stay in fp32."""
        return torch.autocast(self.device.type, torch.bfloat16, self.dtype == torch.bfloat16)

    def __str__(self) -> str:
        dtype = str(self.dtype).removeprefix("torch.")
        return f"{self.device} in {dtype}, CPU threads: {torch.get_num_threads()}"


@cache
def has_working_gpu() -> bool:
    """PyTorch may see a card for which it was not built, such as a V100 under CUDA 13."""
    if not torch.cuda.is_available():
        return False
    try:
        return bool(torch.ones(1, device="cuda").sum())
    except RuntimeError as error:
        log.warning("Using the CPU, as the GPU does not work: %s", str(error).split("\n")[0])
        return False


@contextmanager
def process_group() -> Iterator[None]:
    """Join the other processes that torchrun started, each on its own GPU if there are any."""
    if torch.cuda.is_available():
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    distributed.init_process_group("nccl" if has_working_gpu() else "gloo")
    try:
        yield
    finally:
        distributed.destroy_process_group()


def rank_and_size() -> tuple[int, int]:
    if not (distributed.is_available() and distributed.is_initialized()):
        return 0, 1
    return distributed.get_rank(), distributed.get_world_size()


def is_out_of_memory(error: RuntimeError) -> bool:
    return isinstance(error, torch.OutOfMemoryError) or "can't allocate memory" in str(error)
