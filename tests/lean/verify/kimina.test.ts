/** A Kimina server's faults, made by a local stand-in. */
import { afterAll, beforeAll, beforeEach, expect, it, vi } from "vitest";
import { check, openTestVerifier, verdictsOf } from "../../support/lean.js";
import { type Fault, startKimina } from "../../support/stand-in-kimina.js";
import { FALSE_CLAIM, GOOD, TRUE_CLAIM } from "../../support/verifier-cases.js";

let kimina: Awaited<ReturnType<typeof startKimina>>;
const connect = (url = kimina.url) => openTestVerifier({ kind: "kimina", url });

beforeAll(async () => void (kimina = await startKimina("sesame")));
afterAll(() => kimina.close());
beforeEach(() => {
  kimina.fault = () => undefined;
  vi.stubEnv("LEAN_SERVER_API_KEY", "sesame");
  return () => vi.unstubAllEnvs();
});

it("names the variable when the key is refused, and never the key", async () => {
  vi.stubEnv("LEAN_SERVER_API_KEY", "barley");
  const error = await connect().catch((thrown) => thrown);
  expect(error.message).toBe(`${kimina.url} refuses the key; set LEAN_SERVER_API_KEY`);
});

it("names the setting when the address is missing or wrong", async () => {
  await expect(openTestVerifier({ kind: "kimina" })).rejects.toThrow("set verify.url");
  await expect(connect(`${kimina.url}/elsewhere`)).rejects.toThrow(/^verify.url: .*HTTP 404/);
});

it.each<[string, Fault[]]>([
  ["429s", [429, 429, 429]],
  ["a 500", [500]],
  ["a restart", ["drop", 503, "drop"]],
  ["slow imports", [{ error: "Lean REPL header command timed out in 10 seconds" }]],
  ["the REPL's own failure", [{ response: { message: "Unknown environment." } }]],
])("loses no proof to %s", async (_, faults) => {
  const verifier = await connect();
  kimina.fault = (code) => (code.includes(GOOD) ? faults.shift() : undefined);
  expect(await verdictsOf(verifier, "", TRUE_CLAIM, " rfl", GOOD, " sorry")).toEqual([
    "failed",
    "proved",
    "sorry",
  ]);
  expect(faults).toEqual([]);
});

it("holds a 500 against a proof only while the server runs other text", async () => {
  const verifier = await connect();
  kimina.fault = (code) => (code.includes("poison") ? 500 : undefined);
  expect(await verdictsOf(verifier, "", TRUE_CLAIM, " poison", GOOD)).toEqual(["failed", "proved"]);
  let isBroken = false;
  kimina.fault = (code) => {
    isBroken ||= code.includes(GOOD);
    return isBroken ? 500 : undefined;
  };
  expect(await verdictsOf(verifier, "", TRUE_CLAIM, GOOD)).toEqual(["error"]);
});

it("never takes an empty answer for a proof", async () => {
  const verifier = await connect();
  kimina.fault = (code) => (code.includes("omega") ? { response: { env: 3 } } : undefined);
  expect(await verdictsOf(verifier, "", FALSE_CLAIM, " omega")).toEqual(["error"]);
});

it("refuses a character that the server would turn into a line break", async () => {
  const [answer] = await check(await connect(), "", TRUE_CLAIM, `${GOOD} -- \u2028#eval 0`);
  expect(answer).toMatchObject({ verdict: "forbidden", message: expect.stringContaining("line break") });
});

it("always sends an import, without which snippets would see an earlier one's declarations", async () => {
  const sent: string[] = [];
  kimina.fault = (code) => void sent.push(code);
  await check(await connect(), "-- no imports", TRUE_CLAIM, GOOD);
  expect(new Set(sent.map((code) => code.split("\n")[0]))).toEqual(new Set(["import Init"]));
});
