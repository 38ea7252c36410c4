import json
from pathlib import Path

import pytest
import torch
from jobs import RIVALS, assert_same_weights, run_apart
from peft import AutoPeftModelForCausalLM
from tokenizers import Tokenizer, pre_tokenizers
from transformers import AutoModelForCausalLM, AutoTokenizer

from stp_trainer import fine_tune
from stp_trainer.examples import encode
from stp_trainer.job import JobError
from stp_trainer.tokenizer import load_tokenizer
from stp_trainer.train import train


def chance_of_a(folder, loader=AutoModelForCausalLM):
    tokenizer = AutoTokenizer.from_pretrained(folder)
    logits = loader.from_pretrained(folder)(torch.tensor([tokenizer.encode("by")])).logits
    return logits[0, -1].softmax(0)[tokenizer.encode(" a")[0]].item()


def test_text_is_split_as_the_tokenizers_file_says_whatever_class_is_named(base, tmp_path):
    own = Tokenizer.from_file(str(Path(base, "tokenizer.json")))
    own.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.Split("a", "isolated"), own.pre_tokenizer])
    own.save(str(tmp_path / "tokenizer.json"))
    config = {"tokenizer_class": "GPT2Tokenizer", "eos_token": "<end>"}
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(config))
    text = "by a\n  b"
    assert AutoTokenizer.from_pretrained(tmp_path).encode(text) != own.encode(text).ids
    load_tokenizer(str(tmp_path)).save_pretrained(tmp_path / "saved")
    for folder in (tmp_path, tmp_path / "saved"):
        assert load_tokenizer(str(folder)).encode(text) == own.encode(text).ids


def test_a_chat_row_goes_through_the_chat_template(base):
    tokenizer = AutoTokenizer.from_pretrained(base)
    example = encode({"api": "chat", "system": "s", "prompt": "p", "target": "t", "weight": 1}, tokenizer)
    assert (
        tokenizer.decode(example.tokens[: example.prompt_length]) == "[system]s<end>[user]p<end>[assistant]"
    )
    assert tokenizer.decode(example.tokens[example.prompt_length :]) == "t<end>"


def test_of_several_turns_only_the_last_is_the_target(base):
    tokenizer = AutoTokenizer.from_pretrained(base)
    row = {"api": "chat", "history": ["p", "wrong"], "prompt": "errors", "target": "t", "weight": 1}
    example = encode(row, tokenizer)
    prompt = "[user]p<end>[assistant]wrong<end>[user]errors<end>[assistant]"
    assert tokenizer.decode(example.tokens[: example.prompt_length]) == prompt
    assert tokenizer.decode(example.tokens[example.prompt_length :]) == "t<end>"


def test_weights_do_not_cancel_at_micro_batch_size_one(job):
    trained = job("trained", RIVALS * 64, epochs=4)
    train(trained)
    assert 0.8 < chance_of_a(trained.out) < 0.97


def test_the_size_of_a_pass_changes_nothing(job):
    jobs = [job(f"size{size}", RIVALS * 64, micro_batch_tokens=size) for size in (1, 10)]
    for each in jobs:
        train(each)
    assert_same_weights(*jobs)


def test_a_killed_job_resumes_where_it_was(job, monkeypatch):
    whole, broken = job("whole", RIVALS * 16), job("broken", RIVALS * 16, save_seconds=0)
    train(whole)
    accumulate, steps = fine_tune.accumulate, []

    def dying(*arguments):
        steps.append(None)
        if len(steps) == 7:
            raise KeyboardInterrupt
        return accumulate(*arguments)

    monkeypatch.setattr(fine_tune, "accumulate", dying)
    with pytest.raises(KeyboardInterrupt):
        train(broken)
    train(broken)
    assert len(steps) == 16 + 1
    assert_same_weights(whole, broken)


def test_a_lora_adapter_is_trained_further_and_exported(job, base):
    first = job("first", RIVALS[:1] * 16, lora_rank=4)
    second = job("second", RIVALS[:1] * 16, lora_rank=4, model=first.out, onnx=True)
    train(first)
    train(second)
    chances = [chance_of_a(each.out, AutoPeftModelForCausalLM) for each in (first, second)]
    assert chance_of_a(base) < chances[0] < chances[1]
    assert not Path(second.out, "model.safetensors").exists()
    assert Path(second.out, "onnx", "model.onnx").exists()


def test_an_adapter_is_merged_for_a_server_that_needs_a_whole_model(job, base, tmp_path):
    adapted = job("adapted", RIVALS[:1] * 16, lora_rank=4, merged=str(tmp_path / "merged"))
    train(adapted)
    chance = chance_of_a(adapted.out, AutoPeftModelForCausalLM)
    assert chance_of_a(base) < chance == pytest.approx(chance_of_a(adapted.merged), rel=1e-4)
    assert not Path(adapted.merged, "adapter_config.json").exists()


def test_long_rows_are_reported_and_never_cut(job, capsys):
    long = {"prompt": "by", "target": " a" * 99, "weight": 1}
    train(job("some", [long, *RIVALS]))
    assert "1 of 3 rows are longer than trainer.maxLength" in capsys.readouterr().err
    with pytest.raises(JobError, match="1 of 1 rows"):
        train(job("all", [long]))


def test_sampled_rows_are_kept_up_to_the_context(job, capsys):
    rows = [
        {"prompt": "by", "target": " a" * length, "weight": 1, "iteration": iteration}
        for length, iteration in [(99, 0), (99, -1), (600, 0)]
    ]
    train(job("sampled", rows, keeps_samples=True))
    assert "2 of 3 rows are longer" in capsys.readouterr().err


def test_a_model_trained_in_bf16_is_exported(job):
    # Accelerate fixes the precision once for each process.
    mixed = job("mixed", RIVALS, bf16=True, onnx=True)
    run_apart(mixed)
    assert Path(mixed.out, "onnx", "model.onnx").exists()
