"""`accelerate launch -m stp_trainer JOB`, where JOB is a `Job` as JSON."""

import json
import math
import sys

from accelerate import Accelerator
from accelerate.utils import set_seed
from transformers import AutoTokenizer, logging

from .checkpoint import load_model, save_model
from .examples import read_examples
from .fine_tune import fine_tune
from .job import Job, JobError


def run(job: Job) -> None:
    accelerator = Accelerator(mixed_precision="bf16" if job.bf16 else "no")
    set_seed(job.seed)
    tokenizer = AutoTokenizer.from_pretrained(job.model)
    model = load_model(job)
    examples = read_examples(job, tokenizer, getattr(model.config, "max_position_embeddings", math.inf))
    if examples:
        fine_tune(accelerator, model, examples, job)
    save_model(accelerator, model, tokenizer, job)
    accelerator.end_training()


if __name__ == "__main__":
    logging.disable_progress_bar()
    try:
        run(Job(**json.loads(sys.argv[1])))
    except (JobError, OSError) as error:
        sys.exit(f"trainer: {error}")
