import pytest
import torch
from transformers import AutoConfig, AutoModelForCausalLM

from stp_trainer import loss
from stp_trainer.checkpoint import with_new_adapter
from stp_trainer.examples import Example

SIZES = {"vocab_size": 32, "hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
TOKENS = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
GATED = {"num_key_value_heads": 2, "intermediate_size": 24}
ARCHITECTURES = {
    "llama": GATED,
    "qwen3": GATED | {"tie_word_embeddings": True},
    "gemma2": GATED | {"final_logit_softcapping": 0.5},
    "cohere": GATED | {"logit_scale": 0.25},
    "granite": GATED | {"logits_scaling": 4},
    # It scales what goes into the output layer.
    "minicpm3": GATED | {"dim_model_base": 4},
    "qwen3_moe": GATED | {"num_experts": 2, "num_experts_per_tok": 1, "moe_intermediate_size": 8},
    "gpt2": {"resid_pdrop": 0, "embd_pdrop": 0, "attn_pdrop": 0},
}
EXAMPLES = [Example(list(range(5, 16)), 4, 0.5), Example([11, 12, 13], 2, 3)]


def whole_loss(model, example):
    tokens = torch.tensor([example.tokens])
    labels = tokens.clone()
    labels[0, : example.prompt_length] = -100
    return example.mass * model(tokens, labels=labels, use_cache=False).loss


@pytest.mark.parametrize("rank", [0, 2])
@pytest.mark.parametrize("name", ARCHITECTURES)
def test_the_loss_in_chunks_and_its_gradient_are_the_models_own(name, rank, monkeypatch):
    monkeypatch.setattr(loss, "CHUNK_TOKENS", 3)
    torch.manual_seed(0)
    config = AutoConfig.for_model(name, **SIZES, **TOKENS, **ARCHITECTURES[name])
    model = with_new_adapter(AutoModelForCausalLM.from_config(config), rank).train()
    trained = [torch.nn.init.normal_(each, std=0.3) for each in model.parameters() if each.requires_grad]
    expected = sum(whole_loss(model, example) for example in EXAMPLES)
    model.activation_checkpointing_enable()
    widths = []
    model.get_output_embeddings().register_forward_hook(
        lambda _, __, logits: widths.append(logits[..., 0].numel())
    )
    found = loss.WeightedLoss(model)(EXAMPLES, torch.device("cpu"))
    results = [(each, torch.autograd.grad(each, trained)) for each in (found, expected)]
    torch.testing.assert_close(*results, rtol=1e-4, atol=1e-5)
    assert max(widths) == 3
