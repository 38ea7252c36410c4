import json

import pytest
from tiny_model import make_tiny_model

from stp_trainer.job import Job


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("base")
    make_tiny_model("by a b " * 9, folder, width=16)
    return str(folder)


@pytest.fixture
def job(base, tmp_path):
    def make(name, rows, **changes):
        shard = tmp_path / f"{name}.jsonl"
        shard.write_text("".join(json.dumps(row) + "\n" for row in rows))
        folders = {"out": str(tmp_path / name), "scratch": str(tmp_path / "scratch")}
        settings = {"seed": 0, "learning_rate": 0.01, "batch_size": 8, "micro_batch_tokens": 1, "epochs": 1}
        rest = {"model": base, "max_length": 64, "lora_rank": 0, "onnx": False}
        return Job(shards=[str(shard)], **folders, **(settings | rest | changes))

    return make
