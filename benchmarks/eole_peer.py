"""Eole, run from its own environment on our token ids, in the precision that suits the device."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np

from benchmarks.measurement import REPEATS, Measurement
from benchmarks.workloads import BEAM_SIZE, Workload
from mtadapt.base.lines import write_lines
from mtadapt.models.neural.hardware import Hardware
from mtadapt.text.subwords import END

# Runs under Eole's interpreter, and leaves loading out of the time, as our side does.
_DECODE = """
import json, sys, time
from eole.config.run import PredictConfig
from eole.inference_engine import InferenceEnginePY

PredictConfig.gpu = -1  # Without this patch, Eole's check of the int8 setting crashes.
config = PredictConfig(**json.loads(sys.argv[1]))
engine = InferenceEnginePY(config)
lines = open(config.src).read().splitlines()[: int(sys.argv[2])]
engine.infer_list(lines[: config.batch_size])
times = []
for _ in range(int(sys.argv[3])):
    started = time.perf_counter()
    outputs = engine.infer_list(lines)[2]
    times.append(time.perf_counter() - started)
print(sum(len(best.split()) for best, in outputs), min(times))
"""


class Eole:
    def __init__(self, python: Path, workload: Workload, folder: Path) -> None:
        self.python, self.workload, self.folder = python, workload, folder
        hardware = Hardware.best()
        self.placement = {
            "world_size": 1,
            "gpu_ranks": [0] if hardware.device.type == "cuda" else [],
        }
        # Emulated bf16 would be many times slower than fp32, and native bf16 is always faster.
        self.dtype = "bf16" if "bfloat16" in str(hardware.dtype) else "fp32"

        pairs = workload.train
        for name, side in (("source", pairs.source), ("target", pairs.target)):
            _write_ids(folder / name, side.padded(np.arange(len(side))))
        _write_ids(folder / "decode", np.concatenate(workload.decode))
        write_lines(
            folder / "vocabulary", (f"{id_}\t1" for id_ in range(4, workload.size.vocabulary))
        )

    def train(self) -> Measurement:
        """Eole's own figure for the second half of its updates. Leaves a model to decode with."""
        (self.folder / "train.json").write_text(json.dumps(self._training_config()))
        log = self._run("-m", "eole.bin.main", "train", "--config", "train.json")
        return Measurement(f"Eole {self.dtype}", float(re.findall(r"/ *(\d+) tok/s", log)[-1]))

    def decode(self, int8: bool = False) -> Measurement:
        """The better of two batch sizes: ours, and Eole's usual one."""
        ours = self.workload.size.decode_batch_size
        runs = [self._predict(batch, 2 * batch, int8) for batch in (ours, 32)]
        return Measurement(runs[0][0], max(tokens / seconds for _, tokens, seconds in runs))

    def latency(self) -> Measurement:
        name, _, seconds = self._predict(batch_size=1, lines=5, int8=False)
        return Measurement(name, 1000 * seconds / 5)

    def _predict(self, batch_size: int, lines: int, int8: bool) -> tuple[str, float, float]:
        length = self.workload.size.decode_length
        config = self.placement | {
            "model_path": "model",
            "src": "decode",
            "compute_dtype": "int8" if int8 else self.dtype,
            "beam_size": BEAM_SIZE,
            "batch_size": batch_size,
            "batch_type": "sents",
            "min_length": length,
            "max_length": length,
            "max_length_ratio": 0,
            "self_attn_backend": "pytorch",
        }
        output = self._run("-c", _DECODE, json.dumps(config), str(lines), str(REPEATS))
        tokens, seconds = map(float, re.findall(r"^(\d+) ([\d.]+)$", output, re.M)[-1])
        return "Eole int8, patched" if int8 else f"Eole {self.dtype}", tokens, seconds

    def _training_config(self) -> dict[str, object]:
        size = self.workload.size
        return {
            "data": {"corpus": {"path_src": "source", "path_tgt": "target"}},
            "src_vocab": "vocabulary",
            "src_vocab_size": size.vocabulary,
            "tgt_vocab_size": size.vocabulary,
            "share_vocab": True,
            "report_every": size.train_batches,
            "seed": 1,
            "model": {
                "architecture": "custom",
                "hidden_size": size.width,
                "layers": 1,
                "share_embeddings": size.is_tied,
                "share_decoder_embeddings": size.is_tied,
                "embeddings": {"word_vec_size": size.width, "position_encoding_type": None},
                "encoder": {"encoder_type": "brnn"},
                "decoder": {"decoder_type": "rnn", "global_attention": "mlp"},
            },
            "training": self.placement
            | {
                "model_path": "model",
                "train_steps": 2 * size.train_batches,
                "batch_type": "tokens",
                "batch_size": size.batch_tokens,
                "bucket_size": len(self.workload.train.lengths),
                "normalization": "tokens",
                "num_workers": 0,
                "optim": "adam",
                "learning_rate": 2e-4,
                "max_grad_norm": 1,
                "label_smoothing": 0,
                "dropout": [0],
                "compute_dtype": self.dtype,
                "use_amp": False,
                "self_attn_backend": "pytorch",
            },
        }

    def _run(self, *arguments: str) -> str:
        result = subprocess.run(
            [self.python.absolute(), *arguments],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if result.returncode:
            raise RuntimeError(f"Eole failed:\n{result.stdout}")
        return result.stdout


def _write_ids(path: Path, padded: np.ndarray) -> None:
    write_lines(path, (" ".join(map(str, row[row > END])) for row in padded))
