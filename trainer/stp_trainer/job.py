"""What the harness asks for."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


class JobError(Exception):
    """A fault that the user can mend. It is reported without a traceback."""


@contextmanager
def reporting_faults() -> Iterator[None]:
    try:
        yield
    except (JobError, OSError) as error:
        sys.exit(f"trainer: {error}")


@dataclass(frozen=True)
class Job:
    shards: list[str]
    model: str
    """A Hugging Face name or a folder: a whole model, or a LoRA adapter."""
    out: str
    scratch: str
    """Outlives a killed job, and holds the state that the next one resumes from."""
    seed: int
    learning_rate: float
    batch_size: int
    micro_batch_tokens: int
    epochs: int
    max_length: int
    lora_rank: int
    """0 trains every weight."""
    onnx: bool
    merged: str | None = None
    """A folder for the whole model as well, with the adapter merged into it."""
    micro_batch_size: int | None = None
    bf16: bool | None = None
    """Unset: on a GPU that has it."""
    gpus: int = 1
    memory: float | None = None
    """Gigabytes for each process. Unset: what its device has."""
    keeps_samples: bool = False
    """Whether `max_length` spares the rows that a run sampled."""
    save_seconds: float = 600
