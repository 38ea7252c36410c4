#!/bin/bash
# A vLLM on each of N GPUs, from port 8000 up, that can sleep and take checkpoints:  examples/start-vllm.sh N [FLAGS…]
# MODEL and VLLM name another model or program. The servers end with this script, and it ends with the first of them.
set -euo pipefail
count=${1:?give the number of GPUs}
shift

# These open routes that let any caller change the weights, so the servers listen on this machine alone.
export VLLM_SERVER_DEV_MODE=1 VLLM_ALLOW_RUNTIME_LORA_UPDATING=True
IFS=, read -ra gpus <<<"${CUDA_VISIBLE_DEVICES:-$(seq -s, 0 $((count - 1)))}"
if ((${#gpus[@]} < count)); then
  echo "CUDA_VISIBLE_DEVICES names fewer than $count GPUs" >&2
  exit 2
fi

trap 'kill $(jobs -p) 2>/dev/null || true; wait' EXIT
# Left to itself, vLLM fills the GPU with its cache, and may then have no room to read a checkpoint's weights.
for ((index = 0; index < count; index++)); do
  CUDA_VISIBLE_DEVICES=${gpus[index]} "${VLLM:-../vllm/bin/vllm}" serve "${MODEL:-Goedel-LM/Goedel-Prover-V2-8B}" \
    --host 127.0.0.1 --port $((8000 + index)) --enable-sleep-mode --gpu-memory-utilization 0.9 "$@" &
done
wait -n
