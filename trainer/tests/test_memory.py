import dataclasses
from types import SimpleNamespace

import pytest
import torch
from jobs import RIVALS
from transformers import Qwen3Config

from stp_trainer.batches import micro_batches
from stp_trainer.checkpoint import weightless_model
from stp_trainer.devices import uses_bf16
from stp_trainer.examples import Example
from stp_trainer.job import JobError
from stp_trainer.launch import launch
from stp_trainer.memory import GIGABYTE, estimate, require_memory, size


@pytest.fixture
def large(job, tmp_path):
    """Qwen3-8B's shapes, and no weights."""
    shape = {"hidden_size": 4096, "intermediate_size": 12288, "num_hidden_layers": 36, "vocab_size": 151936}
    Qwen3Config(**shape, num_key_value_heads=8, max_position_embeddings=40960).save_pretrained(tmp_path)
    return job("large", [], model=str(tmp_path), micro_batch_tokens=16384, batch_size=2048)


@pytest.fixture
def gpus(monkeypatch):
    """Eight of 80 GB, of which a server holds 72."""
    answers = {
        "is_available": True,
        "device_count": 8,
        "is_bf16_supported": True,
        "get_device_properties": SimpleNamespace(total_memory=80 * GIGABYTE),
        "mem_get_info": (8 * GIGABYTE, 80 * GIGABYTE),
    }
    for name, answer in answers.items():
        monkeypatch.setattr(torch.cuda, name, lambda *_, answer=answer, **__: answer)


def test_the_estimate_falls_with_each_gpu_and_never_under_the_optimizers_state(large, gpus):
    model = weightless_model(large)
    needs = {
        count: estimate(model, dataclasses.replace(large, gpus=count), 2048, True) for count in (1, 2, 8)
    }
    assert size(model) == 8_190_735_360
    assert needs[1] > needs[2] > needs[8]
    assert all(need > 16 * size(model) / count / GIGABYTE for count, need in needs.items())


def test_the_estimate_allows_for_shorter_rows_that_fill_a_pass_better(large, gpus):
    model = weightless_model(large)
    assert estimate(model, large, 9000, True) == estimate(model, large, 8192, True)


def test_a_model_that_cannot_fit_is_refused_with_settings_that_do(large, gpus):
    with pytest.raises(JobError, match=r"needs about 1\d\d.\d GB of 80.0 on the GPU, in bf16") as refusal:
        require_memory(large, 4096)
    assert str(refusal.value).splitlines()[1:3] == ["  trainer.gpus = 3", "  trainer.loraRank = 16"]
    assert "each of 3 GPUs" in require_memory(dataclasses.replace(large, gpus=3), 4096)
    assert "the GPU" in require_memory(dataclasses.replace(large, lora_rank=16), 4096)
    assert "of 200.0" in require_memory(dataclasses.replace(large, memory=200), 4096)


def test_a_server_that_keeps_the_gpu_counts(large, gpus):
    with pytest.raises(JobError, match=r"GB of 8.0 .*\n  policy.sleep = true\nIf"):
        require_memory(dataclasses.replace(large, lora_rank=16), 4096, is_shared=True)


def test_more_gpus_than_there_are_are_refused(large, gpus):
    with pytest.raises(JobError, match="trainer.gpus is 9, and PyTorch sees 8"):
        launch(dataclasses.replace(large, gpus=9))


def test_bf16_is_used_where_the_gpu_has_it_unless_set(large, gpus, monkeypatch):
    assert uses_bf16(large) and not uses_bf16(dataclasses.replace(large, bf16=False))
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation=True: including_emulation)
    assert not uses_bf16(large)


def test_a_job_is_held_to_the_estimate_too(job):
    with pytest.raises(JobError, match="raise trainer.memory"):
        launch(job("small", RIVALS, memory=0.1))


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, [[[30], [10, 9], [5, 4, 3, 3], [2]]]),
        ({"micro_batch_size": 3}, [[[30], [10, 9], [5, 4, 3], [3, 2]]]),
        ({"gpus": 2}, [[[30], [9, 4], [3]], [[10, 5], [3, 2], []]]),
    ],
)
def test_a_pass_holds_as_many_rows_as_its_tokens_allow(job, changes, expected):
    planned = job("planned", [], micro_batch_tokens=20, **changes)
    batch = [Example([0] * length, 1, 1) for length in (3, 30, 5, 9, 2, 10, 4, 3)]
    shares = [micro_batches(batch, planned, rank) for rank in range(planned.gpus)]
    assert [
        [[len(row.tokens) for row in rows if row.weight] for rows in share] for share in shares
    ] == expected
