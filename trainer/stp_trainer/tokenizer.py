"""A model's tokenizer, as its own files define it."""

from tokenizers import Tokenizer
from transformers import AutoTokenizer, PreTrainedTokenizerBase
from transformers.utils import cached_file


def load_tokenizer(model: str) -> PreTrainedTokenizerBase:
    """Transformers 5 splits text as the tokenizer's class does, and not as `tokenizer.json` says.

    The model learnt by that file, and SGLang, llama.cpp and the `onnx` policy sample by it.
    """
    tokenizer = AutoTokenizer.from_pretrained(model)
    file = cached_file(model, "tokenizer.json", _raise_exceptions_for_missing_entries=False)
    if file is not None and tokenizer.is_fast:
        own = Tokenizer.from_file(file)
        for part in ("normalizer", "pre_tokenizer", "decoder"):
            setattr(tokenizer.backend_tokenizer, part, getattr(own, part))
    return tokenizer
