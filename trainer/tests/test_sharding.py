"""FSDP on two CPU processes."""

import dataclasses
import os
import shutil
import signal
import time
from pathlib import Path

import psutil
import pytest
import torch
from jobs import RIVALS, assert_same_weights, run_apart, start, weights_of
from tiny_model import make_tiny_model

from stp_trainer.checkpoint import load_model
from stp_trainer.tokenizer import load_tokenizer
from stp_trainer.train import train

# The processes get different numbers of passes and of chunks, and in the last step one gets no row.
ROWS = [{"prompt": "by", "target": " a b" * (1 + row % 7), "weight": 1 + row % 3} for row in range(49)]


def test_two_processes_that_are_killed_resume_and_end_as_one_does(job, tmp_path, capsys):
    make_tiny_model("by a b " * 9, tmp_path / "tied", width=16, tie_word_embeddings=True)
    one = job("one", ROWS, model=str(tmp_path / "tied"), micro_batch_tokens=20, epochs=2, onnx=True)
    two = dataclasses.replace(one, out=one.out + "-two", gpus=2, save_seconds=0)
    train(one)
    killed = start(two)
    while not list(Path(two.scratch).glob("*/[3-9]")):
        assert killed.poll() is None, killed.stderr.read()
        time.sleep(0.01)
    workers = psutil.Process(killed.pid).children()
    assert {os.getpgid(worker.pid) for worker in workers} == {killed.pid}
    os.killpg(killed.pid, signal.SIGKILL)
    assert "step 26/26" not in killed.communicate()[1]

    fewer = dataclasses.replace(one, out=one.out + "-fewer", scratch=str(tmp_path / "copy"), onnx=False)
    shutil.copytree(two.scratch, fewer.scratch)
    train(fewer)
    assert "Resuming after step" in capsys.readouterr().err
    assert_same_weights(one, fewer, atol=1e-4)

    assert "Resuming after step" in run_apart(two)
    assert_same_weights(one, two, atol=1e-4)
    for name in ("config.json", "generation_config.json", "tokenizer.json"):
        assert Path(two.out, name).read_text() == Path(one.out, name).read_text()
    assert Path(two.out, "onnx", "model.onnx").exists()


def test_two_processes_train_an_adapter_further_in_bf16(job):
    first = job("first", RIVALS[:1], lora_rank=4)
    one = job("one", ROWS, lora_rank=4, model=first.out, learning_rate=1e-3)
    two = dataclasses.replace(one, out=one.out + "-two", gpus=2, bf16=True)
    train(first)
    train(one)
    run_apart(two)
    before, *after = [
        torch.cat([each.flatten() for each in weights_of(j).values()]) for j in (first, one, two)
    ]
    assert 0 < (after[0] - after[1]).norm() < 0.05 * (after[0] - before).norm()
    assert {name: each.dtype for name, each in weights_of(two).items()} == dict.fromkeys(
        weights_of(one), torch.float32
    )


@pytest.mark.parametrize("kind", ["whole", "new adapter", "adapter", "adapter with more tokens"])
def test_the_other_processes_load_the_first_ones_shapes_and_no_weight(job, kind):
    loaded = job("loaded", RIVALS[:1], lora_rank=0 if kind == "whole" else 4)
    if kind.startswith("adapter"):
        train(loaded)
        loaded = dataclasses.replace(loaded, model=loaded.out)
    if kind.endswith("tokens"):
        tokenizer = load_tokenizer(loaded.model)
        tokenizer.add_tokens(["<pad>"])
        tokenizer.save_pretrained(loaded.model)
    first, other = (load_model(dataclasses.replace(loaded, bf16=True), each) for each in (True, False))

    def shapes(model):
        return [(name, each.shape, each.dtype, each.requires_grad) for name, each in model.named_parameters()]

    assert shapes(other) == shapes(first)
    assert all(each.is_meta for each in other.parameters())
    assert not any(each.is_meta for each in first.parameters())
