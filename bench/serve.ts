/** `stp serve` against `stp verify` and against a Kimina server, in turn, on the same proofs. */
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Command } from "commander";
import { execa } from "execa";
import { print } from "../src/cli/output.js";
import { groupBy } from "../src/core/group-by.js";
import { packagePath } from "../src/core/paths.js";
import { readText } from "../src/core/text-file.js";
import { fileOf } from "../src/core/theorem.js";
import { readProofFile } from "../src/data/proof-file.js";
import { report, secondsOf, times } from "./figures.js";
import { withServer } from "./server.js";

interface Reply {
  id: string;
  status: string;
  error?: string;
  response?: { messages?: { severity: string; pos: object; endPos?: object; data: string }[] };
}

interface Measurement {
  seconds: number;
  replies: Reply[];
}

const options = new Command("bench:serve")
  .requiredOption("--proofs <file>", "rows for `stp verify`")
  .requiredOption("--header <file>", "their header")
  .requiredOption("--python <file>", "a Python, not 3.11, that has kimina-client")
  .requiredOption("--out <folder>", "where the replies are kept")
  .option("--kimina <url>", "an idle Kimina server with as many REPLs as --workers, on the same library")
  .option("--workers <n>", "Lean processes", "2")
  .option("--timeout <seconds>", "for one proof", "60")
  .parse()
  .opts<
    Record<"proofs" | "header" | "python" | "out" | "workers" | "timeout", string> & { kimina?: string }
  >();

const project = process.env.MATHLIB_PROJECT;
const flags = [
  "--workers",
  options.workers,
  "--timeout",
  options.timeout,
  ...(project ? ["--set", `lean.project=${project}`] : []),
];
const rows = await readProofFile(options.proofs, await readText(options.header));
const snippets = rows.flatMap(({ id, header, statement, proofs }, row) =>
  proofs.map((proof, index) => ({ id: `${row}/${id}/${index}`, code: fileOf({ header, statement }, proof) })),
);

async function throughClient(name: string, url: string): Promise<Measurement> {
  const script = packagePath("bench", "kimina_check.py");
  const { stdout } = await execa(options.python, [script, url, options.timeout], {
    input: JSON.stringify(snippets),
    stderr: "inherit",
  });
  await writeFile(join(options.out, `${name}.json`), stdout);
  return JSON.parse(stdout) as Measurement;
}

async function stp(...words: string[]): Promise<string> {
  const command = [packagePath("bin", "stp.js"), ...words, "--header", options.header, ...flags];
  return (await execa(process.execPath, command, { stderr: "inherit" })).stdout;
}

function summarise(name: string, { seconds, replies }: Measurement): void {
  const counts = [...groupBy(replies, ({ status }) => status)].map(
    ([status, some]) => `${some.length} ${status}`,
  );
  report(name, `${seconds.toFixed(1)} s; ${counts.sort().join(", ")}`);
}

function firstError({
  response,
}: Reply): NonNullable<NonNullable<Reply["response"]>["messages"]>[number] | undefined {
  return response?.messages?.find(({ severity }) => severity === "error");
}

function compare(ours: readonly Reply[], theirs: readonly Reply[]): void {
  const byId = new Map(theirs.map((reply) => [reply.id, reply]));
  const pairs = ours.map((reply) => [reply, byId.get(reply.id)!] as const);
  const differing = pairs.filter(([own, other]) => own.status !== other.status);
  report("Statuses that differ from Kimina's", `${differing.length} of ${pairs.length}`);
  const reason = (reply: Reply): string =>
    `${reply.status} ${JSON.stringify((reply.error ?? firstError(reply)?.data ?? "").slice(0, 160))}`;
  for (const [own, other] of differing)
    print(`  ${own.id}\n    stp: ${reason(own)}\n    Kimina: ${reason(other)}`);
  const failed = pairs.filter((pair) => pair.every(firstError));
  const place = (reply: Reply): string => JSON.stringify([firstError(reply)!.pos, firstError(reply)!.endPos]);
  const moved = failed.filter(([own, other]) => place(own) !== place(other));
  report("First errors that start or end elsewhere", `${moved.length} of ${failed.length}`);
  for (const [own, other] of moved) print(`  ${own.id}: ${place(own)}; Kimina ${place(other)}`);
}

await mkdir(options.out, { recursive: true });
await writeFile(join(options.out, "snippets.json"), JSON.stringify(snippets));
// So that no side is the first to read the library from the disk, or to compile its tactics.
const warmUp = join(options.out, "warm-up.jsonl");
await writeFile(warmUp, JSON.stringify({ id: 0, statement: "example : True := by", proof: " trivial" }));
await stp("verify", warmUp);

let verdicts = "";
const direct = await secondsOf(async () => (verdicts = await stp("verify", options.proofs)));
await writeFile(join(options.out, "stp-verify.jsonl"), verdicts);
report(
  "stp verify",
  `${direct.toFixed(1)} s; ${verdicts.match(/^\{[^\n]*?"ok":true/gm)?.length ?? 0} of ${snippets.length} proved`,
);

const launched = performance.now();
const ours = await withServer(flags, async (url) => {
  const startSeconds = (performance.now() - launched) / 1000;
  const { seconds, replies } = await throughClient("stp-serve", url);
  return { seconds: startSeconds + seconds, replies };
});
summarise("stp serve, with its start", ours);
report("Its time over that of stp verify", times(ours.seconds / direct));

if (options.kimina) {
  const theirs = await throughClient("kimina", options.kimina);
  summarise("Kimina", theirs);
  report("Throughput of stp serve against Kimina", times(theirs.seconds / ours.seconds));
  compare(ours.replies, theirs.replies);
}
