"""`trl_step.py MODEL KIND:FOLDER...`: one step of TRL's SFT or DPO trainer on each export, and a line of JSON about it."""

import json
import sys
from tempfile import TemporaryDirectory

from datasets import load_dataset
from trl import DPOConfig, DPOTrainer, SFTConfig, SFTTrainer

TRAINERS = {"sft": (SFTTrainer, SFTConfig), "dpo": (DPOTrainer, DPOConfig)}

model, *exports = sys.argv[1:]
results = []
for kind, folder in (export.split(":", 1) for export in exports):
    with TemporaryDirectory() as scratch:
        rows = load_dataset(folder, split="train", cache_dir=scratch)
        result = {"first": rows[0]}
        if kind in TRAINERS:
            if "target" in rows.column_names:
                rows = rows.rename_column("target", "completion")
            Trainer, Config = TRAINERS[kind]
            config = Config(scratch, max_steps=1, use_cpu=True, bf16=False, save_strategy="no", report_to="none")
            trainer = Trainer(model=model, args=config, train_dataset=rows)
            tokens = trainer.train_dataset[0]
            parts = [name for name in ("input_ids", "prompt_ids", "chosen_ids") if name in tokens]
            result["text"] = "".join(trainer.processing_class.decode(tokens[name]) for name in parts)
            result["loss"] = trainer.train().training_loss
        results.append(result)
print(json.dumps(results))
