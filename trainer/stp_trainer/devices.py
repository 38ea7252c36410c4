"""What trains, in which precision, and how the model is sharded over it."""

import warnings

import torch
from accelerate import (
    Accelerator,
    AutocastKwargs,
    DistributedType,
    FullyShardedDataParallelPlugin,
    ParallelismConfig,
)
from torch.distributed.fsdp import MixedPrecisionPolicy

from .job import Job


def gpu_has_bf16() -> bool:
    # Older GPUs emulate it, more slowly than they compute in float32.
    return bool(torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False))


def uses_bf16(job: Job) -> bool:
    return gpu_has_bf16() if job.bf16 is None else job.bf16


def open_accelerator(job: Job) -> Accelerator:
    """It has to come before the model is loaded, so that one without weights still gets its buffers."""
    precision = "bf16" if uses_bf16(job) else "no"
    if job.gpus == 1:
        # The cache would hold a second copy of every weight.
        return Accelerator(mixed_precision=precision, kwargs_handlers=[AutocastKwargs(cache_enabled=False)])
    plugin = FullyShardedDataParallelPlugin(
        fsdp_version=2,
        auto_wrap_policy="transformer_based_wrap",
        reshard_after_forward=True,
        cpu_ram_efficient_loading=True,
        # Accelerate's own policy would also add the gradients up in bf16.
        mixed_precision_policy=MixedPrecisionPolicy(
            param_dtype=torch.bfloat16 if uses_bf16(job) else None, reduce_dtype=torch.float32
        ),
    )
    on_cpu = not torch.cuda.is_available()
    accelerator = Accelerator(cpu=on_cpu, mixed_precision=precision, fsdp_plugin=plugin)
    if on_cpu:
        # Accelerate heeds the plugin only on GPUs, though all that it does with it works here too.
        state = accelerator.state
        state.distributed_type, state.fsdp_plugin = DistributedType.FSDP, plugin
        state.parallelism_config = ParallelismConfig(dp_shard_size=job.gpus)
        state.device_mesh = state.parallelism_config.get_device_mesh("cpu")
        warnings.filterwarnings("ignore", "Slicing a flattened dim from root mesh")
    return accelerator
