"""What the tests of training share."""

import dataclasses
import json
import subprocess
import sys
from pathlib import Path

import torch
from safetensors.torch import load_file

RIVALS = [{"prompt": "by", "target": " a", "weight": 0.9}, {"prompt": "by", "target": " b", "weight": 0.1}]


def start(job):
    command = [sys.executable, "-m", "stp_trainer", json.dumps(dataclasses.asdict(job))]
    folder = Path(__file__).parent.parent
    return subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True, start_new_session=True)


def run_apart(job):
    process = start(job)
    printed = process.communicate()[1]
    assert process.returncode == 0, printed
    return printed


def weights_of(job):
    (path,) = Path(job.out).glob("*.safetensors")
    return load_file(path)


def assert_same_weights(left, right, atol=1e-3):
    torch.testing.assert_close(weights_of(left), weights_of(right), atol=atol, rtol=0)
