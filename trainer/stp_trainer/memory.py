"""`python -m stp_trainer.memory JOB ROW_TOKENS IS_SHARED`: prints what training will need, or refuses."""

import dataclasses
import functools
import itertools
import json
import math
import os
import sys
from collections.abc import Iterator
from typing import Any

import torch
from transformers import PreTrainedModel

from .checkpoint import weightless_model
from .devices import gpu_has_bf16, uses_bf16
from .job import Job, JobError, reporting_faults
from .launch import require_gpus
from .loss import CHUNK_TOKENS

GIGABYTE = 2**30
# The allocator's gaps, and what Python, CUDA and NCCL take for themselves.
MARGIN = 1.1
CPU_OVERHEAD, GPU_OVERHEAD = 0.5, 2.0


def context_of(model: PreTrainedModel) -> float:
    return getattr(model.config.get_text_config(), "max_position_embeddings", math.inf)


@functools.cache
def size(module: torch.nn.Module, only_trained: bool = False) -> int:
    return sum(each.numel() for each in module.parameters() if each.requires_grad or not only_trained)


@functools.cache
def layers_of(model: PreTrainedModel) -> list[torch.nn.Module]:
    names = model._no_split_modules or ()
    return [each for each in model.modules() if type(each).__name__ in names]


def estimate(model: PreTrainedModel, job: Job, longest: int, on_gpu: bool) -> float:
    """Gigabytes at one process's peak, in the fullest pass of rows of up to `longest` tokens."""
    config = model.config.get_text_config()
    width, vocabulary, heads = (
        config.hidden_size,
        config.vocab_size,
        getattr(config, "num_attention_heads", 1),
    )
    inner = getattr(config, "moe_intermediate_size", None) or getattr(config, "intermediate_size", 4 * width)
    inner *= getattr(config, "num_experts_per_tok", None) or 1
    layers = layers_of(model)
    layer = max(layers, key=size, default=model)
    trained, is_full = size(model, only_trained=True), job.lora_rank == 0
    number = 2 if uses_bf16(job) else 4
    tokens = max(longest, min(job.micro_batch_tokens, longest * (job.micro_batch_size or job.batch_size)))

    # A trained weight has a gradient and Adam's two moments, all in float32.
    state = (16 * trained + number * (size(model) - trained)) / job.gpus
    # Each layer keeps only its input, which autocast leaves in float32 if the weights are.
    inputs = tokens * width * (len(layers) + 3) * (4 if is_full and job.gpus == 1 else number)
    # One layer at a time is then computed again, with all that its gradient needs.
    in_layer = tokens * (number * (10 * width + (6 if is_full else 8) * inner) + 16 * width)
    # CUDA has no fused attention for grouped queries in float32.
    is_grouped = getattr(config, "num_key_value_heads", heads) != heads
    if config._attn_implementation == "eager" or (on_gpu and is_grouped and number == 4):
        in_layer += 16 * tokens * longest * heads
    # On the CPU, malloc keeps about as much again of what was freed.
    in_layer *= 1 if on_gpu else 2
    in_loss = 16 * min(tokens, CHUNK_TOKENS) * vocabulary
    # A gradient is made whole before it is added to the one that is kept.
    head_gradient = vocabulary * width * is_full
    if job.gpus == 1:
        in_loss += (8 + 2 * (number == 2)) * head_gradient
        in_layer += number * size(layer) * is_full
        passing = inputs + max(in_layer, in_loss)
    else:
        # The embeddings stay gathered, and so do the layer at work, the next one and the buffer between.
        ends = size(model) - sum(map(size, layers))
        state += number * (ends + 3 * size(layer))
        in_layer += number * head_gradient + (number + 8) * size(layer, only_trained=True)
        in_loss += 2 * number * head_gradient
        passing = max(inputs + max(in_layer, in_loss), (number + 4 + 4 / job.gpus) * ends * is_full)
    # The first process reads and writes the model whole, in the machine's own memory.
    whole = 0 if on_gpu or job.gpus == 1 else (4 if is_full else number) * size(model)
    peak: float = state + max(passing, whole)
    return MARGIN * peak / GIGABYTE + (GPU_OVERHEAD if on_gpu else CPU_OVERHEAD)


def room(job: Job, is_shared: bool) -> float:
    """Gigabytes for each process. `is_shared` says that whatever is on the GPUs now will stay there."""
    if job.memory is not None:
        return job.memory
    if not torch.cuda.is_available():
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / job.gpus / GIGABYTE
    gpus = range(min(job.gpus, torch.cuda.device_count()))
    if is_shared:
        return float(min(torch.cuda.mem_get_info(gpu)[0] for gpu in gpus) / GIGABYTE)
    return float(min(torch.cuda.get_device_properties(gpu).total_memory for gpu in gpus) / GIGABYTE)


def remedies(job: Job, longest: int, is_shared: bool) -> Iterator[str]:
    """The smallest sets of changes with which the job would fit."""
    changes: dict[str, list[Any]] = {
        "policy.sleep": [True] * is_shared,
        "trainer.bf16": [True] * (gpu_has_bf16() and not uses_bf16(job)),
        "trainer.microBatchTokens": [
            tokens for tokens in (8192, 4096, 2048) if tokens < job.micro_batch_tokens
        ],
        "trainer.gpus": [gpus for gpus in range(job.gpus + 1, (torch.cuda.device_count() or 8) + 1)],
        "trainer.loraRank": [16] * (job.lora_rank == 0),
        "trainer.maxLength": [tokens for tokens in (16384, 8192, 4096, 2048) if tokens < longest],
    }
    ranks = (job.lora_rank, *changes["trainer.loraRank"])
    models = {rank: weightless_model(dataclasses.replace(job, lora_rank=rank)) for rank in ranks}

    def fits(change: dict[str, Any]) -> bool:
        changed = dataclasses.replace(
            job,
            bf16=change.get("trainer.bf16", job.bf16),
            micro_batch_tokens=change.get("trainer.microBatchTokens", job.micro_batch_tokens),
            gpus=change.get("trainer.gpus", job.gpus),
            lora_rank=change.get("trainer.loraRank", job.lora_rank),
        )
        length = change.get("trainer.maxLength", longest)
        need = estimate(models[changed.lora_rank], changed, length, torch.cuda.is_available())
        return need <= room(changed, is_shared and "policy.sleep" not in change)

    found: list[set[str]] = []
    for count in (1, 2, 3):
        for keys in itertools.combinations(changes, count):
            tries = (
                dict(zip(keys, values, strict=True))
                for values in itertools.product(*(changes[key] for key in keys))
            )
            if not any(fewer < set(keys) for fewer in found) and (change := next(filter(fits, tries), None)):
                found.append(set(keys))
                yield " and ".join(f"{key} = {json.dumps(value)}" for key, value in change.items())


def require_memory(job: Job, longest: int, is_shared: bool = False) -> str:
    """Returns the estimate in words."""
    model, on_gpu = weightless_model(job), torch.cuda.is_available()
    longest = int(min(longest, context_of(model)))
    need, limit = estimate(model, job, longest, on_gpu), room(job, is_shared)
    devices = ("the GPU", "GPUs") if on_gpu else ("the CPU", "CPU processes")
    where = devices[0] if job.gpus == 1 else f"each of {job.gpus} {devices[1]}"
    precision = "bf16" if uses_bf16(job) else "float32"
    report = (
        f"about {need:.1f} GB of {limit:.1f} on {where}, in {precision}, for rows of up to {longest} tokens"
    )
    if need <= limit:
        return f"Training needs {report}"
    ways = list(remedies(job, longest, is_shared)) or ["a smaller model, or more or larger GPUs"]
    lines = [
        f"training {job.model} needs {report}. It would fit with any one of:",
        *(f"  {way}" for way in ways),
    ]
    raise JobError("\n".join([*lines, "If you know that it fits as it is, raise trainer.memory."]))


if __name__ == "__main__":
    with reporting_faults():
        asked = Job(**json.loads(sys.argv[1]))
        require_gpus(asked)
        print(require_memory(asked, *map(json.loads, sys.argv[2:])))
