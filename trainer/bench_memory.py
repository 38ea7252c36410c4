"""`bench_memory.py [CASE…]`: the peak resident memory of each CPU process, beside the estimate."""

import contextlib
import dataclasses
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from transformers import AutoModelForCausalLM, LlamaConfig

from stp_trainer import batches, loss
from stp_trainer.checkpoint import weightless_model
from stp_trainer.job import Job
from stp_trainer.launch import launch
from stp_trainer.memory import GIGABYTE, estimate, size
from tests.tiny_model import make_tiny_model

# The job's processes import this file too. Two steps are enough to reach the peak.
batches.MIN_STEPS_AN_EPOCH = 1
loss.CHUNK_TOKENS = int(os.environ.get("CHUNK_TOKENS", loss.CHUNK_TOKENS))

WIDE = {"hidden_size": 1024, "intermediate_size": 2816, "num_hidden_layers": 20, "vocab_size": 16000}
NARROW = {"hidden_size": 128, "intermediate_size": 352, "num_hidden_layers": 2, "vocab_size": 32000}
DEEP = {"hidden_size": 512, "intermediate_size": 1408, "num_hidden_layers": 4, "vocab_size": 512}


@dataclasses.dataclass
class Case:
    shape: dict[str, int]
    rows: int
    length: int
    pass_tokens: int
    gpus: int = 1
    lora_rank: int = 0
    epochs: int = 2
    chunk_tokens: int = loss.CHUNK_TOKENS


CASES = {
    "full-1": Case(WIDE, 4, 16, 16),
    "full-2": Case(WIDE, 4, 16, 16, gpus=2),
    "lora-1": Case(WIDE, 4, 16, 16, lora_rank=16),
    "lora-2": Case(WIDE, 4, 16, 16, lora_rank=16, gpus=2),
    "long-pass": Case(DEEP, 32, 512, 16384, epochs=1),
    "chunked": Case(NARROW, 8, 1024, 8192, epochs=1),
    "whole": Case(NARROW, 8, 1024, 8192, epochs=1, chunk_tokens=8192),
}


def make_job(case: Case, folder: Path) -> Job:
    model, shard = folder / "model", folder / "rows.jsonl"
    make_tiny_model("by a " * 9, model)
    config = LlamaConfig(**case.shape, num_attention_heads=case.shape["hidden_size"] // 64)
    AutoModelForCausalLM.from_config(config).save_pretrained(model)
    row = {"prompt": "by", "target": " a" * (case.length - 2), "weight": 1}
    shard.write_text(f"{json.dumps(row)}\n" * case.rows)
    places = ([str(shard)], str(model), str(folder / "out"), str(folder / "scratch"))
    sizes = (case.rows, case.pass_tokens, case.epochs, case.length)
    return Job(*places, 0, 1e-5, *sizes, case.lora_rank, onnx=False, gpus=case.gpus, save_seconds=0)


def peaks(job: Job, chunk_tokens: int) -> list[float]:
    command = [sys.executable, __file__, json.dumps(dataclasses.asdict(job))]
    environment = os.environ | {"CHUNK_TOKENS": str(chunk_tokens), "CUDA_VISIBLE_DEVICES": ""}
    launcher = psutil.Popen(command, env=environment, stderr=subprocess.DEVNULL)
    found = {}
    while launcher.poll() is None:
        with contextlib.suppress(psutil.Error, OSError):
            workers = [each for each in launcher.children() if "spawn_main" in str(each.cmdline())]
            for each in workers if job.gpus > 1 else [launcher]:
                for kilobytes in re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{each.pid}/status").read_text()):
                    found[each.pid] = int(kilobytes) * 1024 / GIGABYTE
        time.sleep(0.1)
    if launcher.returncode != 0:
        raise subprocess.CalledProcessError(launcher.returncode, command)
    return [found[pid] for pid in sorted(found)]


def measure(name: str) -> None:
    with TemporaryDirectory() as folder:
        case = CASES[name]
        job = make_job(case, Path(folder))
        model = weightless_model(job)
        expected = estimate(model, job, case.length, on_gpu=False)
        measured = ", ".join(f"{peak:.2f}" for peak in peaks(job, case.chunk_tokens))
        print(f"{name}: {size(model) / 1e6:.0f}M weights; {measured} GB; estimate {expected:.2f}", flush=True)


if __name__ == "__main__":
    if sys.argv[1:] and sys.argv[1].startswith("{"):
        launch(Job(**json.loads(sys.argv[1])))
    else:
        for name in sys.argv[1:] or CASES:
            measure(name)
