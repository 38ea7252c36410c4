"""The loss, with the logits of only a chunk of tokens in memory at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch.utils.checkpoint import checkpoint
from transformers import PreTrainedModel

from .examples import Example

CHUNK_TOKENS = 1024


@contextmanager
def returning(module: torch.nn.Module, output: Any) -> Iterator[None]:
    module.forward = lambda *_, **__: output
    try:
        yield
    finally:
        del module.forward


class WeightedLoss(torch.nn.Module):
    """The sum of each target token's cross-entropy times its row's weight.

    As the root of FSDP it owns the output layer, which is so gathered once for all chunks. Processes have
    different numbers of those, and would fall out of step if each chunk meant an exchange.
    """

    def __init__(self, model: PreTrainedModel) -> None:
        super().__init__()
        self.model = model
        # Accelerate shards by the first, and calls the second once the weights are in place.
        self._no_split_modules = model._no_split_modules
        self.tie_weights = model.tie_weights

    def forward(self, examples: list[Example], device: torch.device) -> torch.Tensor:
        shape = (len(examples), max(len(example.tokens) for example in examples))
        tokens, is_target = torch.zeros(shape, dtype=torch.long), torch.zeros(shape, dtype=torch.bool)
        for row, example in enumerate(examples):
            tokens[row, : len(example.tokens)] = torch.tensor(example.tokens)
            is_target[row, example.prompt_length : len(example.tokens)] = True
        weights = torch.tensor([[float(example.weight)] for example in examples]).expand(shape)
        tokens, is_target, weights = (tensor.to(device) for tensor in (tokens, is_target[:, 1:], weights))
        # Padding needs no mask: it comes last, and attention looks only back.
        decoded = self.decode(tokens[:, :-1])
        columns = (decoded.last_hidden_state, tokens[:, 1:], weights[:, 1:])
        chunks = zip(*(column[is_target].split(CHUNK_TOKENS) for column in columns), strict=True)
        losses = [checkpoint(self.chunk_loss, type(decoded), *chunk, use_reentrant=False) for chunk in chunks]
        return torch.stack(losses).sum()

    def decode(self, tokens: torch.Tensor) -> Any:
        outputs = []
        with self.model.get_decoder().register_forward_hook(lambda _, __, output: outputs.append(output)):
            self.model(input_ids=tokens, use_cache=False, logits_to_keep=1)
        return outputs.pop()

    def chunk_loss(
        self, output_type: type, states: torch.Tensor, labels: torch.Tensor, weights: torch.Tensor
    ) -> torch.Tensor:
        # Some models scale or cap what goes into the output layer or comes out, so their own code does that.
        with returning(self.model.get_decoder(), output_type(last_hidden_state=states[None])):
            logits = self.model(input_ids=labels[None], use_cache=False).logits[0]
        # Autocast would round a matrix product with the weights to bf16.
        return (torch.nn.functional.cross_entropy(logits.float(), labels, reduction="none") * weights).sum()
