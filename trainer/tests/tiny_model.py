"""`tiny_model.py TEXT OUT`: a small transformer with random weights, and a tokenizer learnt from the text."""

import sys
from pathlib import Path

import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

CHAT = "{% for m in messages %}[{{ m.role }}]{{ m.content }}<end>{% endfor %}[assistant]"


def make_tiny_model(text, out, width=96, **settings):
    learnt = ByteLevelBPETokenizer()
    learnt.train_from_iterator([text], vocab_size=400, special_tokens=["<end>"], show_progress=False)
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=learnt._tokenizer, eos_token="<end>")
    tokenizer.chat_template = CHAT
    tokenizer.save_pretrained(out)
    torch.manual_seed(0)
    config = LlamaConfig(
        vocab_size=len(tokenizer),
        hidden_size=width,
        intermediate_size=2 * width,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        max_position_embeddings=512,
        bos_token_id=None,
        eos_token_id=tokenizer.eos_token_id,
        **settings,
    )
    LlamaForCausalLM(config).save_pretrained(out)


if __name__ == "__main__":
    make_tiny_model(Path(sys.argv[1]).read_text(encoding="utf-8"), sys.argv[2])
