#!/bin/bash
# A run and its server under Slurm. The words after the run's folder are the server's command, if it needs one:
#   sbatch examples/overnight.sbatch examples/one-gpu.toml runs/night examples/start-vllm.sh 1 --enable-lora --max-lora-rank 16
#   sbatch --gres=gpu:8 --cpus-per-task=96 --mem=900G examples/overnight.sbatch examples/eight-gpus.toml runs/night examples/start-vllm.sh 8
# Submit it again to resume. Jobs of one name wait for each other, so several can be queued at once.
#SBATCH --job-name=stp
#SBATCH --dependency=singleton
#SBATCH --time=12:00:00
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=32
#SBATCH --mem=128G
#SBATCH --gres=gpu:1
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=stp-%j.log
set -euo pipefail
config=$1 run=$2
shift 2

# In a checkout, stp is not on the PATH.
if command -v stp >/dev/null; then stp=(stp); else stp=(node bin/stp.js); fi

trap 'kill $(jobs -p) 2>/dev/null || true; wait' EXIT
if (($# > 0)); then "$@" & fi
# Under --time by three minutes, which leaves time for the report. It waits for the server to start.
"${stp[@]}" run --config "$config" --run "$run" --hours 11.95 &
running=$!
# A server that fails ends the job, and does not hold its GPUs while the run waits.
wait -n
wait $running
"${stp[@]}" report --run "$run" --out "${run%/}.html"
