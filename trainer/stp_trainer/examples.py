"""Shard rows as tokens, exactly as the model meets them when it is sampled."""

import json
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from transformers import PreTrainedTokenizerBase

from .job import Job, JobError


@dataclass(frozen=True)
class Example:
    tokens: Sequence[int]
    prompt_length: int
    weight: float

    @property
    def mass(self) -> float:
        return self.weight * (len(self.tokens) - self.prompt_length)


def encode(row: dict[str, Any], tokenizer: PreTrainedTokenizerBase) -> Example:
    prompt, target = row["prompt"], row["target"]
    is_chat = row.get("api") == "chat"
    if is_chat:
        if tokenizer.chat_template is None:
            raise JobError("the shards are for chat, and the model has no chat template")
        system = [{"role": "system", "content": row["system"]}] if row.get("system") else []
        # The model's earlier turns are attempts that Lean refused, so they are only part of the prompt.
        turns = zip(cycle(["user", "assistant"]), [*(row.get("history") or []), prompt], strict=False)
        messages = [*system, *({"role": role, "content": content} for role, content in turns)]
        prompt = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
        # Some chat templates open the reasoning themselves.
        if prompt.rstrip().endswith("<think>") and target.startswith("<think>"):
            target = target.removeprefix("<think>").lstrip("\n")
    # Apart, since a token that spanned the two could never be sampled.
    prompt_tokens = tokenizer.encode(prompt, add_special_tokens=not is_chat)
    target_tokens = [*tokenizer.encode(target, add_special_tokens=False), tokenizer.eos_token_id]
    # Every process holds every row, and a list would take nine times the memory.
    return Example(array("i", prompt_tokens + target_tokens), len(prompt_tokens), row["weight"])


def read_rows(shards: list[str]) -> Iterator[dict[str, Any]]:
    for shard in shards:
        with open(shard, encoding="utf-8") as lines:
            yield from (json.loads(line) for line in lines if line.strip())


def read_examples(
    job: Job, tokenizer: PreTrainedTokenizerBase, context: float, warn: Callable[[str], None]
) -> list[Example]:
    def fits(row: dict[str, Any], example: Example) -> bool:
        is_spared = job.keeps_samples and row.get("iteration", -1) >= 0
        # The last token is only predicted, and takes no place in the context.
        return len(example.tokens) - 1 <= context and (is_spared or len(example.tokens) <= job.max_length)

    encoded = ((row, encode(row, tokenizer)) for row in read_rows(job.shards) if row["weight"] > 0)
    examples = [example if fits(row, example) else None for row, example in encoded]
    fitting = [example for example in examples if example]
    if len(fitting) < len(examples):
        count = f"{len(examples) - len(fitting)} of {len(examples)} rows"
        limits = f"trainer.maxLength ({job.max_length} tokens) or the model's context ({context})"
        report = f"{count} are longer than {limits}"
        if not fitting:
            raise JobError(report)
        warn(f"Warning: {report}, and are left out")
    return fitting
