/** Training rows for both roles, from finished proofs: a file of them, a library, or shards made earlier. */
import type { Config } from "../config/schema.js";
import { InputError } from "../core/errors.js";
import { plural } from "../core/format.js";
import type { Notify } from "../core/notify.js";
import { readText } from "../core/text-file.js";
import { proofLength, TRIVIAL_LEMMA } from "../core/theorem.js";
import type { ProvedTheorem, Verifier } from "../core/verifier.js";
import { FILE_STATEMENT } from "../data/file-sample.js";
import { readProofFile } from "../data/proof-file.js";
import { checkShardFolder, jsonLinesFiles } from "../data/shard-folder.js";
import { readShardRows, type ShardRow } from "../data/shard-row.js";
import { isFolder } from "../data/statement-paths.js";
import type { LibraryModule } from "../lean/library.js";
import type { Renderer, RowTrace } from "../llm/renderer.js";
import { lengthWeight } from "../reward/prover-reward.js";
import { describeByHeader } from "../verify/lemmas.js";
import { verifyRows } from "../verify/verify-rows.js";

export interface RowMaker {
  verifier: Verifier;
  renderer: Renderer;
  reward: Config["reward"];
}

interface Pair {
  lemma: string;
  earlier: ProvedTheorem;
  later: ProvedTheorem;
}

/** Each theorem with the nearest earlier one that uses the same lemma, for each of its lemmas and the trivial one. */
function pairUp(theorems: readonly ProvedTheorem[]): Pair[] {
  const latestUser = new Map<string, ProvedTheorem>();
  return theorems.flatMap((later) =>
    [...new Set([...later.premises, TRIVIAL_LEMMA.name])].flatMap((lemma) => {
      // A conjecture inherits its seed's header, so the two must have the same one.
      const key = `${lemma} ${later.header}`;
      const earlier = latestUser.get(key);
      latestUser.set(key, later);
      return earlier && earlier.statement !== later.statement ? [{ lemma, earlier, later }] : [];
    }),
  );
}

/** `theorems` are those of one file, in its order. `imports`, if given, is the header that knows their lemmas. */
async function rowsOf(
  theorems: readonly ProvedTheorem[],
  { verifier, renderer, reward }: RowMaker,
  imports?: string,
): Promise<ShardRow[]> {
  const trace = ({ id }: ProvedTheorem, weight: number): RowTrace => ({ id, iteration: -1, weight });
  const pairs = pairUp(theorems);
  const lemmas = await describeByHeader(
    verifier,
    pairs.map(({ lemma, later }) => ({ lemma, header: imports ?? later.header })),
  );
  return [
    ...theorems.map((theorem) =>
      renderer.proverRow(theorem, theorem, trace(theorem, lengthWeight(proofLength(theorem), reward))),
    ),
    ...pairs.flatMap(({ earlier, later }, index) => {
      const lemma = lemmas[index];
      return lemma ? [renderer.conjecturerRow({ ...earlier, lemma }, later, trace(later, 1))] : [];
    }),
  ];
}

async function verifiedProofs(
  path: string,
  defaultHeader: string,
  verifier: Verifier,
): Promise<ProvedTheorem[]> {
  const proved: ProvedTheorem[] = [];
  for await (const [{ id, header, statement, proofs }, verdicts] of verifyRows(
    verifier,
    await readProofFile(path, defaultHeader),
  )) {
    for (const [index, { verdict, message, premises }] of verdicts.entries()) {
      if (verdict !== "proved")
        throw new InputError(`${path}: the proof of ${id} is refused (${verdict}): ${message}`);
      if (statement === FILE_STATEMENT)
        throw new InputError(
          `${path}: the statement of ${id} rests on definitions of its own file. Give those as "header", beside "statement"`,
        );
      proved.push({ id: String(id), header, statement, ...proofs[index]!, premises });
    }
  }
  if (proved.length === 0) throw new InputError(`${path}: holds no proofs`);
  return proved;
}

/** `path` is a file of proofs, or a folder of shards. */
export async function initialRows(
  path: string,
  defaultHeader: string,
  maker: RowMaker,
  notify?: Notify,
): Promise<ShardRow[]> {
  if (!isFolder(path)) return rowsOf(await verifiedProofs(path, defaultHeader, maker.verifier), maker);
  const rows: ShardRow[] = [];
  let corrections = 0;
  for await (const row of readShardRows(jsonLinesFiles(path, await checkShardFolder(path, ["jsonl"])))) {
    const reworded = maker.renderer.reworded(row);
    if (reworded) rows.push(reworded);
    else corrections++;
  }
  if (corrections > 0)
    notify?.(`Left out ${plural(corrections, "correction")} of ${path}, since repair.rounds is not in use.`);
  if (rows.length === 0) throw new InputError(`${path}: holds no JSON Lines rows`);
  return rows;
}

export async function libraryRows({ name, path }: LibraryModule, maker: RowMaker): Promise<ShardRow[]> {
  return rowsOf(await maker.verifier.extract(name, await readText(path)), maker, `import ${name}`);
}
