"""Loading a model to train, and saving what was trained."""

from pathlib import Path

import torch
from accelerate import Accelerator
from peft import AutoPeftModelForCausalLM, LoraConfig, PeftConfig, PeftModel, get_peft_model
from torch.distributed.tensor import DTensor
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedModel

from .devices import uses_bf16
from .job import Job, JobError
from .tokenizer import load_tokenizer


def is_adapter(job: Job) -> bool:
    found = Path(job.model, "adapter_config.json").exists()
    if found and job.lora_rank == 0:
        raise JobError(f"{job.model} is a LoRA adapter, so trainer.loraRank cannot be 0")
    return found


def with_new_adapter(model: PreTrainedModel, rank: int) -> PreTrainedModel:
    if rank == 0:
        return model
    lora = LoraConfig(task_type="CAUSAL_LM", r=rank, lora_alpha=2 * rank, target_modules="all-linear")
    return get_peft_model(model, lora)


def weightless_model(job: Job) -> PreTrainedModel:
    """It has the shapes of the model to train, and needs only its `config.json`."""
    adapter = PeftConfig.from_pretrained(job.model) if is_adapter(job) else None
    name, rank = (adapter.base_model_name_or_path, adapter.r) if adapter else (job.model, job.lora_rank)
    try:
        config = AutoConfig.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise JobError(
            f"Transformers cannot read {name}; set trainer.model to the weights. {error}"
        ) from error
    with torch.device("meta"):
        return with_new_adapter(AutoModelForCausalLM.from_config(config), rank)


def load_shapes(job: Job, dtype: torch.dtype) -> PreTrainedModel:
    """What `load_model` gives the first process, without the weights.

    Transformers would read them in every process, and PEFT would put every process's adapter on GPU 0.
    """
    adapter = PeftConfig.from_pretrained(job.model) if is_adapter(job) else None
    name, revision = (adapter.base_model_name_or_path, adapter.revision) if adapter else (job.model, None)
    model = AutoModelForCausalLM.from_pretrained(
        name, revision=revision, dtype=dtype, device_map="meta", use_kernels=False
    )
    if adapter is None:
        return with_new_adapter(model, job.lora_rank)
    # As PEFT does when it loads an adapter.
    if (tokens := len(load_tokenizer(job.model))) > len(model.get_input_embeddings().weight):
        model.resize_token_embeddings(tokens, mean_resizing=False)
    adapter.inference_mode = False
    return get_peft_model(model, adapter)


def load_model(job: Job, is_first: bool) -> PreTrainedModel:
    """Only the first process reads the weights. The others get their shards from it."""
    # Small updates would vanish in bf16 weights, so only frozen ones are kept that way.
    dtype = torch.bfloat16 if uses_bf16(job) and job.lora_rank > 0 else torch.float32
    if not is_first:
        model = load_shapes(job, dtype)
    elif is_adapter(job):
        model = AutoPeftModelForCausalLM.from_pretrained(job.model, is_trainable=True, dtype=dtype)
    else:
        model = with_new_adapter(AutoModelForCausalLM.from_pretrained(job.model, dtype=dtype), job.lora_rank)
    if model.supports_gradient_checkpointing:
        model.activation_checkpointing_enable()
    return model


def gather_weights(accelerator: Accelerator, model: PreTrainedModel) -> dict[str, torch.Tensor]:
    """What a checkpoint holds, whole, in the first process's own memory. Tied weights stay one tensor."""
    weights = model.state_dict(keep_vars=True)
    if isinstance(model, PeftModel):
        weights = {name: weight for name, weight in weights.items() if weight.requires_grad}
    gathered = {}
    for key, weight in {id(weight): weight.detach() for weight in weights.values()}.items():
        whole = weight.full_tensor() if isinstance(weight, DTensor) else weight
        if accelerator.is_main_process:
            gathered[key] = whole.cpu()
    return {name: gathered[id(weight)] for name, weight in weights.items() if id(weight) in gathered}


def load_merged(folder: str) -> PreTrainedModel:
    if Path(folder, "adapter_config.json").exists():
        adapted = AutoPeftModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
        return adapted.merge_and_unload()
    return AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
