"""A reward for TRL and verl: 1 if `stp serve` accepts the reply as a proof of its statement, and else 0."""

import json
import logging
import os
from urllib.request import Request, urlopen

URL = os.environ.get("LEAN_SERVER_API_URL", "http://127.0.0.1:8000")
HEADERS = {"Authorization": f"Bearer {os.environ.get('LEAN_SERVER_API_KEY', '')}"}


def lean_reward(completions, statement, **_):
    """For TRL's GRPOTrainer(reward_funcs=lean_reward), on a dataset with the column `statement`."""
    replies = [reply if isinstance(reply, str) else reply[-1]["content"] for reply in completions]
    rows = [{"statement": one, "reply": reply} for one, reply in zip(statement, replies)]
    with urlopen(Request(f"{URL}/api/verify", json.dumps({"rows": rows}).encode(), HEADERS)) as response:
        results = json.load(response)["results"]
    for row, result in zip(rows, results):
        # These are not the model's doing, and a reward of 0 would hide them.
        if "error" in result or result["verdicts"][0]["verdict"] in ("error", "bad-header"):
            raise RuntimeError(result)
        if result["verdicts"][0]["verdict"] == "bad-statement":
            logging.warning("No reply can prove %s\n%s", row["statement"], result["verdicts"][0]["message"])
    return [float(result["verdicts"][0]["ok"]) for result in results]


def compute_score(data_source, solution_str, ground_truth, extra_info=None, **_):
    """For verl's custom_reward_function.path, with the statement as the ground truth."""
    return lean_reward([solution_str], [ground_truth])[0]
