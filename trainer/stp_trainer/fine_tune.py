"""The training loop."""

import math
import sys
import time
from pathlib import Path

import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from transformers import PreTrainedModel

from .batches import Batch, micro_batches, plan_batches
from .examples import Example
from .job import Job, JobError
from .loss import WeightedLoss
from .savepoints import Savepoints, identity

MAX_GRADIENT_NORM = 1.0
WARMUP_STEPS = 5


def accumulate(accelerator: Accelerator, loss_of: WeightedLoss, passes: list[Batch], scale: float) -> float:
    """Adds the gradient of this process's passes, and returns the loss of all processes."""
    total = torch.zeros((), device=accelerator.device)
    # Gradients are exchanged after every pass. To put that off, each GPU would have to hold them whole.
    for examples in passes:
        loss = scale * loss_of(examples, accelerator.device)
        # They are averaged over processes, and we want their sum.
        accelerator.backward(loss * accelerator.num_processes)
        total += loss.detach()
    return float(accelerator.reduce(total, "sum"))


def fine_tune(accelerator: Accelerator, model: PreTrainedModel, examples: list[Example], job: Job) -> None:
    batches = plan_batches(examples, job)
    # One scale for every batch. Dividing by a batch's own weight would cancel the weights in a small one.
    scale = len(batches) / (job.epochs * sum(example.mass for example in examples))
    loss_of = accelerator.prepare(WeightedLoss(model).train())
    trainable = [parameter for parameter in loss_of.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(trainable, job.learning_rate, weight_decay=0, fused=True)
    savepoints = Savepoints(accelerator, loss_of, optimizer, Path(job.scratch, identity(job, examples)))
    if done := savepoints.restore():
        accelerator.print(f"Resuming after step {done}", file=sys.stderr)
    saved_at = time.monotonic()
    for step in range(done + 1, len(batches) + 1):
        # So that dropout too is as it would have been without a stop.
        set_seed(hash((job.seed, step, accelerator.process_index)) % 2**32)
        for group in optimizer.param_groups:
            group["lr"] = job.learning_rate * min(1, step / WARMUP_STEPS)
        passes = micro_batches(batches[step - 1], job, accelerator.process_index)
        loss = accumulate(accelerator, loss_of, passes, scale)
        norm = float(accelerator.clip_grad_norm_(loss_of.parameters(), MAX_GRADIENT_NORM))
        if not math.isfinite(loss + norm):
            found = f"the loss is {loss} and its gradient {norm} at step {step}"
            raise JobError(f"{found}; lower trainer.learningRate")
        optimizer.step()
        optimizer.zero_grad()
        if step % math.ceil(len(batches) / 4) == 0 or step == len(batches):
            accelerator.print(f"training step {step}/{len(batches)}: loss {loss:.3f}", file=sys.stderr)
        is_due = torch.tensor(time.monotonic() - saved_at >= job.save_seconds, device=accelerator.device)
        if accelerator.reduce(is_due.int(), "sum") > 0:
            savepoints.save(step)
            saved_at = time.monotonic()
