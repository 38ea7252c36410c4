import dataclasses
import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from peft import AutoPeftModelForCausalLM
from tiny_model import make_tiny_model
from transformers import AutoModelForCausalLM, AutoTokenizer

from stp_trainer import fine_tune
from stp_trainer.__main__ import run
from stp_trainer.examples import Example, encode, weighted_loss
from stp_trainer.job import Job, JobError

RIVALS = [{"prompt": "by", "target": " a", "weight": 0.9}, {"prompt": "by", "target": " b", "weight": 0.1}]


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
        settings = {"seed": 0, "learning_rate": 0.01, "batch_size": 8, "micro_batch_size": 1, "epochs": 1}
        rest = {"model": base, "max_length": 64, "lora_rank": 0, "bf16": False, "onnx": False}
        return Job(shards=[str(shard)], **folders, **(settings | rest | changes))

    return make


def chance_of_a(folder, loader=AutoModelForCausalLM):
    tokenizer = AutoTokenizer.from_pretrained(folder)
    logits = loader.from_pretrained(folder)(torch.tensor([tokenizer.encode("by")])).logits
    return logits[0, -1].softmax(0)[tokenizer.encode(" a")[0]].item()


def assert_same_weights(left, right):
    weights = [AutoModelForCausalLM.from_pretrained(job.out).state_dict() for job in (left, right)]
    torch.testing.assert_close(*weights, atol=1e-3, rtol=0)


def test_the_loss_is_on_target_tokens_only_whatever_the_padding(base):
    model = AutoModelForCausalLM.from_pretrained(base)
    examples = [Example([5, 6, 7, 8, 9, 10], 4, 0.5), Example([11, 12, 13], 2, 3)]
    expected = 0
    for example in examples:
        tokens = torch.tensor([example.tokens])
        labels = tokens.clone()
        labels[0, : example.prompt_length] = -100
        expected += example.mass * model(tokens, labels=labels).loss.item()
    assert weighted_loss(model, examples, torch.device("cpu")).item() == pytest.approx(expected, rel=1e-5)


def test_a_chat_row_goes_through_the_chat_template(base):
    tokenizer = AutoTokenizer.from_pretrained(base)
    example = encode({"api": "chat", "system": "s", "prompt": "p", "target": "t", "weight": 1}, tokenizer)
    assert (
        tokenizer.decode(example.tokens[: example.prompt_length]) == "[system]s<end>[user]p<end>[assistant]"
    )
    assert tokenizer.decode(example.tokens[example.prompt_length :]) == "t<end>"


def test_weights_do_not_cancel_at_micro_batch_size_one(job):
    trained = job("trained", RIVALS * 64, epochs=4)
    run(trained)
    assert 0.8 < chance_of_a(trained.out) < 0.97


def test_the_micro_batch_size_changes_nothing(job):
    jobs = [job(f"size{size}", RIVALS * 64, micro_batch_size=size) for size in (1, 3)]
    for each in jobs:
        run(each)
    assert_same_weights(*jobs)


def test_two_processes_train_as_one_does(job):
    # The last batch has one row, so the second process has none of its own.
    one = job("one", RIVALS * 24 + RIVALS[:1])
    two = dataclasses.replace(one, out=one.out + "-two")
    run(one)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launch = f"-m torch.distributed.run --nproc-per-node=2 --master-addr=127.0.0.1 --master-port={port}"
    subprocess.run(
        ["env", "ACCELERATE_USE_CPU=1", sys.executable, *launch.split(), "-m", "stp_trainer"]
        + [json.dumps(dataclasses.asdict(two))],
        cwd=Path(__file__).parent.parent,
        check=True,
    )
    assert_same_weights(one, two)


def test_a_killed_job_resumes_where_it_was(job, monkeypatch):
    whole, broken = job("whole", RIVALS * 16), job("broken", RIVALS * 16, save_seconds=0)
    run(whole)
    accumulate, steps = fine_tune.accumulate, []

    def dying(*arguments):
        steps.append(None)
        if len(steps) == 7:
            raise KeyboardInterrupt
        return accumulate(*arguments)

    monkeypatch.setattr(fine_tune, "accumulate", dying)
    with pytest.raises(KeyboardInterrupt):
        run(broken)
    run(broken)
    assert len(steps) == 16 + 1
    assert_same_weights(whole, broken)


def test_a_lora_adapter_is_trained_further_and_exported(job, base):
    first = job("first", RIVALS[:1] * 16, lora_rank=4)
    second = job("second", RIVALS[:1] * 16, lora_rank=4, model=first.out, onnx=True)
    run(first)
    run(second)
    chances = [chance_of_a(each.out, AutoPeftModelForCausalLM) for each in (first, second)]
    assert chance_of_a(base) < chances[0] < chances[1]
    assert not Path(second.out, "model.safetensors").exists()
    assert Path(second.out, "onnx", "model.onnx").exists()


def test_long_rows_are_reported_and_never_cut(job, capsys):
    long = {"prompt": "by", "target": " a" * 99, "weight": 1}
    run(job("some", [long, *RIVALS]))
    assert "1 of 3 rows are longer than trainer.maxLength" in capsys.readouterr().err
    with pytest.raises(JobError, match="1 of 1 rows"):
        run(job("all", [long]))


def test_sampled_rows_are_kept_up_to_the_context(job, capsys):
    rows = [
        {"prompt": "by", "target": " a" * length, "weight": 1, "iteration": iteration}
        for length, iteration in [(99, 0), (99, -1), (600, 0)]
    ]
    run(job("sampled", rows, keeps_samples=True))
    assert "2 of 3 rows are longer" in capsys.readouterr().err


def test_a_model_trained_in_bf16_is_exported(job):
    # Accelerate fixes the precision once for each process.
    mixed = job("mixed", RIVALS, bf16=True, onnx=True)
    command = [sys.executable, "-m", "stp_trainer", json.dumps(dataclasses.asdict(mixed))]
    subprocess.run(command, cwd=Path(__file__).parent.parent, check=True)
    assert Path(mixed.out, "onnx", "model.onnx").exists()
