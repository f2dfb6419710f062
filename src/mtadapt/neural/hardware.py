"""Where the network runs, and in which precision."""

from dataclasses import dataclass

import torch


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype

    @classmethod
    def best(cls) -> "Hardware":
        """CUDA where present, and bf16 where the hardware has it: emulated, it is slower."""
        if torch.cuda.is_available():
            device, has_bf16 = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            device, has_bf16 = "cpu", bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        return cls(torch.device(device), torch.bfloat16 if has_bf16 else torch.float32)

    def autocast(self) -> torch.autocast:
        """Mixed precision for training, where the weights stay in fp32."""
        return torch.autocast(self.device.type, torch.bfloat16, self.dtype == torch.bfloat16)

    def __str__(self) -> str:
        dtype = str(self.dtype).removeprefix("torch.")
        return f"{self.device} in {dtype}, CPU threads: {torch.get_num_threads()}"
