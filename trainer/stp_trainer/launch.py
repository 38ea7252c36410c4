"""A process for each GPU.

`accelerate launch` and `torchrun` give each its own session, in which it would outlive a killed harness and
keep its GPU. These stay in our process group, and meet in a file, so that two runs never want one port.
"""

import os
import sys
from datetime import timedelta
from multiprocessing.queues import SimpleQueue
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from torch import multiprocessing

from .job import Job, JobError

# The others wait while the first process downloads and reads the model.
PATIENCE = timedelta(hours=2)


def require_gpus(job: Job) -> None:
    if 0 < (count := torch.cuda.device_count()) < job.gpus:
        raise JobError(f"trainer.gpus is {job.gpus}, and PyTorch sees {count}")


def work(job: Job) -> None:
    # Transformers takes seconds to import, and a process that only launches others has no use for it.
    from .train import train

    train(job)


def work_as(rank: int, job: Job, meeting: Path, faults: "SimpleQueue[str]") -> None:
    from accelerate.utils import check_cuda_p2p_ib_support

    os.environ.update(RANK=str(rank), LOCAL_RANK=str(rank))
    os.environ.update(WORLD_SIZE=str(job.gpus), LOCAL_WORLD_SIZE=str(job.gpus))
    gpu = torch.device("cuda", rank) if torch.cuda.is_available() else None
    if gpu is not None:
        torch.cuda.set_device(gpu)
        if not check_cuda_p2p_ib_support():
            os.environ.update(NCCL_P2P_DISABLE="1", NCCL_IB_DISABLE="1")
    backend = "gloo" if gpu is None else "nccl"
    torch.distributed.init_process_group(
        backend, f"file://{meeting}", PATIENCE, world_size=job.gpus, rank=rank, device_id=gpu
    )
    try:
        work(job)
    except (JobError, OSError) as error:
        faults.put(str(error))
        sys.stderr.flush()
        # An orderly exit could wait for an exchange that the others have begun.
        os._exit(1)


def launch(job: Job) -> None:
    require_gpus(job)
    if job.gpus == 1:
        return work(job)
    faults = multiprocessing.get_context("spawn").SimpleQueue()
    with TemporaryDirectory(prefix="stp-trainer-") as folder:
        try:
            multiprocessing.spawn(work_as, (job, Path(folder, "meeting"), faults), job.gpus)
        except (multiprocessing.ProcessExitedException, multiprocessing.ProcessRaisedException) as error:
            raise JobError(str(error) if faults.empty() else faults.get()) from error
