"""Sends the snippets on standard input to the server at a URL, with kimina-client's own batches, and prints the replies."""

import json
import logging
import sys
import time

from kimina_client import KiminaClient, Snippet

# The client logs its retries to standard output.
logging.getLogger("kimina-client").handlers = [logging.StreamHandler(sys.stderr)]

url, timeout = sys.argv[1:]
snippets = [Snippet(**snippet) for snippet in json.load(sys.stdin)]
start = time.perf_counter()
results = KiminaClient(api_url=url, http_timeout=3600).check(snippets, timeout=int(timeout), show_progress=False).results
seconds = time.perf_counter() - start
replies = [{**result.model_dump(exclude_none=True), "status": result.analyze().status.value} for result in results]
json.dump({"seconds": seconds, "replies": replies}, sys.stdout)
