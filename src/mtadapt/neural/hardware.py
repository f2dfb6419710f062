"""Where the network runs, and in which precision."""

from dataclasses import dataclass

import torch


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype
    int8_search: bool = False

    @classmethod
    def best(cls) -> "Hardware":
        """CUDA where present, and bf16 where the hardware has it: emulated, it is slower."""
        if torch.cuda.is_available():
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
