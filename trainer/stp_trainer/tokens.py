"""`python -m stp_trainer.tokens MODEL`: prints the tokens of each row of the JSON list on standard input."""

import json
import sys

from .examples import encode
from .job import reporting_faults
from .tokenizer import load_tokenizer

if __name__ == "__main__":
    with reporting_faults():
        tokenizer = load_tokenizer(sys.argv[1])
        examples = [encode(row | {"weight": 1}, tokenizer) for row in json.load(sys.stdin.buffer)]
        split = [(list(example.tokens), example.prompt_length) for example in examples]
        print(json.dumps([{"prompt": tokens[:end], "target": tokens[end:]} for tokens, end in split]))
