"""The training loop."""

import contextlib
import dataclasses
import hashlib
import math
import random
import shutil
import sys
import time
from pathlib import Path

import torch
from accelerate import Accelerator

from .examples import Example, weighted_loss
from .job import Job, JobError

MIN_STEPS_AN_EPOCH = 16
MAX_GRADIENT_NORM = 1.0
WARMUP_STEPS = 5
USUAL_ROW_TOKENS = 4096


def plan_batches(examples: list[Example], job: Job) -> list[list[Example]]:
    """The batch shrinks for a small shard, which would otherwise make a step or two."""
    size = min(job.batch_size, math.ceil(len(examples) / MIN_STEPS_AN_EPOCH))
    shuffler = random.Random(job.seed)
    epochs = [shuffler.sample(examples, len(examples)) for _ in range(job.epochs)]
    return [epoch[start : start + size] for epoch in epochs for start in range(0, len(epoch), size)]


def accumulate(
    accelerator: Accelerator, model: torch.nn.Module, batch: list[Example], micro_size: int, scale: float
) -> float:
    """Adds the gradient of this process's share of the batch, and returns the whole batch's loss."""
    share = sorted(batch, key=lambda example: len(example.tokens))
    share = share[accelerator.process_index :: accelerator.num_processes]
    # Every process has to take part in the exchange of gradients.
    share = share or [dataclasses.replace(batch[0], weight=0)]
    # Longer rows go fewer at a time, so that reasoning does not multiply the memory.
    micro_size = max(1, micro_size * USUAL_ROW_TOKENS // max(USUAL_ROW_TOKENS, len(share[-1].tokens)))
    total = torch.zeros((), device=accelerator.device)
    for start in range(0, len(share), micro_size):
        is_last = start + micro_size >= len(share)
        with contextlib.nullcontext() if is_last else accelerator.no_sync(model):
            loss = scale * weighted_loss(model, share[start : start + micro_size], accelerator.device)
            # Gradients are averaged over processes, and we want their sum.
            accelerator.backward(loss * accelerator.num_processes)
        total += loss.detach()
    return float(accelerator.reduce(total, "sum"))


class Savepoints:
    """Folders named after their step, apart for each job, since only the same job may resume from one."""

    def __init__(self, accelerator: Accelerator, job: Job, batches: list[list[Example]]) -> None:
        settings = dataclasses.replace(job, shards=[], out="", micro_batch_size=0, save_seconds=0)
        identity = hashlib.sha256(repr((settings, len(batches), batches[0])).encode()).hexdigest()
        self.accelerator = accelerator
        self.folder = Path(job.scratch, identity[:16])

    def steps(self) -> list[int]:
        return sorted(int(path.name) for path in self.folder.glob("[0-9]*"))

    def restore(self) -> int:
        step = max(self.steps(), default=0)
        if step > 0:
            self.accelerator.load_state(str(self.folder / str(step)))
            self.accelerator.print(f"Resuming after step {step}", file=sys.stderr)
        return step

    def save(self, step: int) -> None:
        self.accelerator.save_state(str(self.folder / "partial"), safe_serialization=False)
        self.accelerator.wait_for_everyone()
        if self.accelerator.is_main_process:
            (self.folder / "partial").rename(self.folder / str(step))
            for older in self.steps()[:-1]:
                shutil.rmtree(self.folder / str(older))
        self.accelerator.wait_for_everyone()


def fine_tune(accelerator: Accelerator, model: torch.nn.Module, examples: list[Example], job: Job) -> None:
    batches = plan_batches(examples, job)
    # One scale for every batch. Dividing by a batch's own weight would cancel the weights in a small one.
    scale = len(batches) / (job.epochs * sum(example.mass for example in examples))
    trainable = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(trainable, job.learning_rate, weight_decay=0, fused=True)
    model, optimizer = accelerator.prepare(model.train(), optimizer)
    savepoints = Savepoints(accelerator, job, batches)
    saved_at = time.monotonic()
    for step in range(savepoints.restore() + 1, len(batches) + 1):
        for group in optimizer.param_groups:
            group["lr"] = job.learning_rate * min(1, step / WARMUP_STEPS)
        loss = accumulate(accelerator, model, batches[step - 1], job.micro_batch_size, scale)
        if not math.isfinite(loss):
            raise JobError(f"the loss is {loss} at step {step}; lower trainer.learningRate")
        accelerator.clip_grad_norm_(model.parameters(), MAX_GRADIENT_NORM)
        optimizer.step()
        optimizer.zero_grad()
        if step % math.ceil(len(batches) / 4) == 0 or step == len(batches):
            accelerator.print(f"training step {step}/{len(batches)}: loss {loss:.3f}", file=sys.stderr)
        is_due = torch.tensor(time.monotonic() - saved_at >= job.save_seconds, device=accelerator.device)
        if accelerator.reduce(is_due.int(), "sum") > 0:
            savepoints.save(step)
            saved_at = time.monotonic()
