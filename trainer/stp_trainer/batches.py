"""Which rows make a step, and which of those go through a GPU together."""

import math
import random

from .examples import Example
from .job import Job

MIN_STEPS_AN_EPOCH = 16

Batch = list[Example]


def plan_batches(examples: list[Example], job: Job) -> list[Batch]:
    """The batch shrinks for a small shard, which would otherwise make a step or two."""
    size = min(job.batch_size, math.ceil(len(examples) / MIN_STEPS_AN_EPOCH))
    shuffler = random.Random(job.seed)
    epochs = [shuffler.sample(examples, len(examples)) for _ in range(job.epochs)]
    return [epoch[start : start + size] for epoch in epochs for start in range(0, len(epoch), size)]


def rows_in_a_pass(length: int, job: Job) -> int:
    return max(1, min(job.micro_batch_tokens // length, job.micro_batch_size or job.batch_size))


def split(longest_first: Batch, job: Job) -> list[Batch]:
    passes, start = [], 0
    while start < len(longest_first):
        end = start + rows_in_a_pass(len(longest_first[start].tokens), job)
        passes.append(longest_first[start:end])
        start = end
    return passes


def micro_batches(batch: Batch, job: Job, rank: int) -> list[Batch]:
    """One process's passes. Each needs the others' shards of the model, so all make equally many."""
    rows = sorted(batch, key=lambda example: -len(example.tokens))
    shares = [split(rows[each :: job.gpus], job) for each in range(job.gpus)]
    idle = [Example(rows[0].tokens[:2], prompt_length=1, weight=0)]
    return shares[rank] + [idle] * (max(map(len, shares)) - len(shares[rank]))
