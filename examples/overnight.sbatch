#!/bin/bash
# A run under Slurm:  sbatch examples/overnight.sbatch stp.toml runs/night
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

# Under --time by three minutes, which leaves time for the report.
stp run --config "$1" --run "$2" --hours 11.95
stp report --run "$2" --out "${2%/}.html"
