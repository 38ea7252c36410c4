/** `stp serve` as a process, with real Lean and Kimina's own client. */
import { once } from "node:events";
import { existsSync } from "node:fs";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { execa } from "execa";
import { expect, it, onTestFinished } from "vitest";
import { packagePath } from "../../../src/core/paths.js";
import { stp, temporaryFolder } from "../../support/files.js";

const PYTHON = process.env.KIMINA_PYTHON ?? packagePath("node_modules/.cache/kimina-client/bin/python");
if (!existsSync(PYTHON))
  throw new Error(
    "These tests need KIMINA_PYTHON: a Python with tests/support/kimina-client.txt installed. .ci/run makes one.",
  );

const STATEMENT = "theorem t (a b : Nat) : a + b = b + a := by";
const file = (proof: string) => `import Init\nset_option maxHeartbeats 0\n\n${STATEMENT}\n  ${proof}`;
const reply = (code: string) => `<think>Swap them.</think>\n\`\`\`lean4\n${code}\n\`\`\``;

it("gives kimina-client its statuses and the reward example its rewards, and drains on SIGTERM", async () => {
  const env = { LEAN_SERVER_API_KEY: "secret" };
  const server = stp(temporaryFolder(), "serve --port 0 --workers 1", env);
  onTestFinished(() => void server.kill("SIGKILL"));
  const url = String(await once(server.stdout, "data")).trim();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);

  const snippets = {
    valid: file("omega"),
    wrong: file("rfl"),
    sorry: file("sorry"),
    hiddenSorry: file("exact sorryAx _ false"),
    endless: file("have : a + b = 0 := by repeat rw [Nat.add_comm]"),
    axiom: "axiom bad : False\ntheorem t : 1 = 2 := bad.elim",
    unknownImport: "import Nowhere\ntheorem t : True := trivial",
  };
  const replies = [
    reply(file("omega")),
    reply(file("rfl")),
    reply("theorem t : True := by trivial"),
    "I give up.",
  ];
  const { stdout, stderr } = await execa(PYTHON, [packagePath("tests/e2e/serve/drive_client.py")], {
    input: JSON.stringify({ snippets, statement: STATEMENT, replies }),
    env: {
      ...env,
      LEAN_SERVER_API_URL: url,
      PYTHONPATH: packagePath("examples"),
      PYTHONDONTWRITEBYTECODE: "1",
      no_proxy: "127.0.0.1",
    },
  });
  const statuses = {
    valid: "valid",
    wrong: "lean_error",
    sorry: "sorry",
    hiddenSorry: "sorry",
    endless: "timeout_error",
    axiom: "lean_error",
    unknownImport: "lean_error",
  };
  expect(JSON.parse(stdout.split("\n").at(-1)!)).toEqual({
    health: { status: "ok" },
    statuses,
    asyncStatuses: statuses,
    wrongKey: { valid: "server_error" },
    older: {
      has_error: false,
      is_valid_no_sorry: false,
      is_valid_with_sorry: true,
      time: expect.any(Number),
    },
    trl: [1, 0, 0, 0],
    verl: [1, 0, 0, 0],
    badStatement: [0],
  });
  expect(stderr).toContain("No reply can prove theorem t : Nowhere");

  // The server says "continue" once it has the request in hand.
  const open = request(`${url}/api/check`, {
    method: "POST",
    headers: { authorization: "secret", expect: "100-continue" },
  });
  await once(open, "continue");
  server.kill("SIGTERM");
  await once(server.stderr, "data");
  open.end(JSON.stringify({ snippets: [{ id: "last", code: snippets.valid }] }));
  const [response] = await once(open, "response");
  expect(await json(response)).toMatchObject({ results: [{ id: "last", response: { env: 0 } }] });
  expect((await server).exitCode).toBe(0);
});
