"""One process's part in a job, from the shards to the checkpoint."""

import functools
import sys
from pathlib import Path

import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from transformers import logging

from .checkpoint import gather_weights, load_merged, load_model, weightless_model
from .devices import open_accelerator, uses_bf16
from .examples import read_examples
from .fine_tune import fine_tune
from .job import Job, JobError
from .memory import context_of, require_memory
from .onnx_export import export_onnx
from .tokenizer import load_tokenizer

OUT_OF_MEMORY = (
    "the GPU ran out of memory. If a server shares it, set policy.sleep; otherwise lower "
    "trainer.microBatchTokens or trainer.maxLength, or raise trainer.gpus. The same command then resumes"
)


def make_checkpoint(accelerator: Accelerator, job: Job) -> None:
    tokenizer = load_tokenizer(job.model)
    warn = functools.partial(accelerator.print, file=sys.stderr)
    examples = read_examples(job, tokenizer, context_of(weightless_model(job)), warn)
    require_memory(job, max((len(example.tokens) for example in examples), default=1))
    set_seed(job.seed)
    model = load_model(job, accelerator.is_main_process)
    if examples:
        fine_tune(accelerator, model, examples, job)
    weights = gather_weights(accelerator, model)
    # The others need not wait for the disk.
    accelerator.end_training()
    if accelerator.is_main_process:
        model.save_pretrained(job.out, state_dict=weights)
        tokenizer.save_pretrained(job.out)


def train(job: Job) -> None:
    logging.disable_progress_bar()
    accelerator = open_accelerator(job)
    try:
        make_checkpoint(accelerator, job)
    except torch.OutOfMemoryError as error:
        raise JobError(OUT_OF_MEMORY) from error
    if job.onnx and accelerator.is_main_process:
        accelerator.free_memory()
        export_onnx(load_merged(job.out), Path(job.out))
    if job.merged and accelerator.is_main_process:
        accelerator.free_memory()
        load_merged(job.out).to(torch.bfloat16 if uses_bf16(job) else torch.float32).save_pretrained(
            job.merged
        )
        load_tokenizer(job.out).save_pretrained(job.merged)
