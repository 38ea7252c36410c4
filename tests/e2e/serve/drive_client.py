"""Uses the server as a training loop would, through kimina-client and the reward example. Its last line is what it saw."""

import asyncio
import json
import sys
import typing

import typing_extensions

# On Python 3.11 alone, kimina-client takes a TypedDict that pydantic refuses, and its import fails.
if sys.version_info[:2] == (3, 11):
    typing.TypedDict = typing_extensions.TypedDict

from kimina_client import AsyncKiminaClient, KiminaClient, Snippet
from kimina_client.models import VerifyResponse
from kimina_client.proof_utils import parse_client_response
from lean_reward import compute_score, lean_reward

given = json.load(sys.stdin)
snippets = [Snippet(id=name, code=code) for name, code in given["snippets"].items()]


def statuses(response):
    return {result.id: result.analyze().status.value for result in response.results}


async def check_async():
    client = AsyncKiminaClient()
    await client.test()
    return await client.check(snippets, timeout=1, batch_size=2, show_progress=False)


client = KiminaClient()
client.test()
older = client._query(client.build_url("/verify"), {"codes": [{"custom_id": 1, "proof": given["snippets"]["sorry"]}]})
statement, replies = given["statement"], given["replies"]
seen = {
    "health": client.health(),
    "statuses": statuses(client.check(snippets, timeout=1, batch_size=2, show_progress=False)),
    "asyncStatuses": statuses(asyncio.run(check_async())),
    "wrongKey": statuses(KiminaClient(api_key="wrong", n_retries=1).check(snippets[0], show_progress=False)),
    "older": parse_client_response(VerifyResponse.model_validate(older).results[0]),
    "trl": lean_reward(
        prompts=[""] * len(replies),
        completions=[[{"role": "assistant", "content": reply}] for reply in replies],
        statement=[statement] * len(replies),
    ),
    "verl": [compute_score(data_source="lean", solution_str=reply, ground_truth=statement) for reply in replies],
    "badStatement": lean_reward(replies[:1], ["theorem t : Nowhere := by"]),
}
print(json.dumps(seen))
