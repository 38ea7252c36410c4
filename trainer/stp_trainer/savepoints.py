"""The state that a killed job resumes from, on any number of GPUs."""

import dataclasses
import hashlib
import shutil
import warnings
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from torch.distributed import checkpoint
from torch.distributed.checkpoint.state_dict import get_optimizer_state_dict, set_optimizer_state_dict

from .examples import Example
from .job import Job


def identity(job: Job, examples: list[Example]) -> str:
    """Of all that decides the result. What only decides memory may change, as after running out of it."""
    settings = (job.model, job.seed, job.learning_rate, job.batch_size, job.epochs, job.lora_rank)
    digest = hashlib.sha256(repr(settings).encode())
    for example in examples:
        digest.update(repr(example).encode())
    return digest.hexdigest()[:16]


@dataclasses.dataclass
class Savepoints:
    """Folders named after their step. Each process writes its own shards, and no frozen weight."""

    accelerator: Accelerator
    model: torch.nn.Module
    optimizer: torch.optim.Optimizer
    folder: Path

    def steps(self) -> list[int]:
        return sorted(int(path.name) for path in self.folder.glob("[0-9]*"))

    def state(self) -> dict[str, Any]:
        weights = {name: each.detach() for name, each in self.model.named_parameters() if each.requires_grad}
        return {"weights": weights, "optimizer": get_optimizer_state_dict(self.model, self.optimizer)}

    def restore(self) -> int:
        step = max(self.steps(), default=0)
        if step > 0:
            state = self.state()
            checkpoint.load(state, checkpoint_id=self.folder / str(step))
            set_optimizer_state_dict(self.model, self.optimizer, state["optimizer"])
        return step

    def save(self, step: int) -> None:
        partial = self.folder / "partial"
        if self.accelerator.is_main_process and partial.exists():
            shutil.rmtree(partial)
        self.accelerator.wait_for_everyone()
        # It returns once every process has written and flushed.
        checkpoint.save(self.state(), checkpoint_id=partial)
        if self.accelerator.is_main_process:
            partial.rename(self.folder / str(step))
            for older in self.steps()[:-1]:
                shutil.rmtree(self.folder / str(older))


warnings.filterwarnings("ignore", "torch.distributed is disabled, unavailable or uninitialized")
