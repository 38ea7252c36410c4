/** `/api/verify`: the rows of `stp verify`, or a model's replies, in; verdicts out. */
import { z } from "zod";
import { TEMPLATE_NAMES } from "../config/model-settings.js";
import { InputError, messageOf } from "../core/errors.js";
import { sum } from "../core/format.js";
import type { Sample } from "../core/theorem.js";
import { refusal, type Verdict } from "../core/verifier.js";
import { type ProofRow, readProofRow } from "../data/proof-file.js";
import { parseRow, toRow } from "../data/rows.js";
import { splitImports, UNTRUSTED_MARK } from "../lean/header.js";
import { readProof } from "../llm/replies.js";
import { type Template, TEMPLATES } from "../llm/templates.js";
import { reportedVerdicts } from "../verify/verify-rows.js";
import { checkSnippet, importsOf, reportFaults, type Route, type Service } from "./service.js";

interface SampleRow extends ProofRow {
  proofs: Sample[];
}

const request = z.object({
  rows: z.array(z.unknown()),
  template: z.enum(TEMPLATE_NAMES).default("kimina"),
});

const reply = z.preprocess(
  (value) => (typeof value === "string" ? { text: value } : value),
  z.object({ text: z.string(), cutOff: z.boolean().default(false) }),
);

const repliesSchema = z
  .object({
    statement: z.string().regex(/\S/, "expected a theorem"),
    reply: reply.optional(),
    replies: z.array(reply).optional(),
  })
  .refine((row) => !row.reply !== !row.replies, 'give either "reply" or "replies"');

function readRow(value: unknown, index: number, template: Template, defaultHeader: string): SampleRow {
  const row = toRow({ place: `row ${index}`, value });
  const { place, fields } = row;
  if (!("reply" in fields || "replies" in fields)) return readProofRow(row, defaultHeader, index);
  const named = "formal_statement" in fields ? { statement: fields.formal_statement, ...fields } : fields;
  const { statement, reply, replies = [reply!] } = parseRow({ place, fields: named }, repliesSchema);
  // As beside a whole file, the statement may be a whole file itself, and end in `sorry`.
  const { id, header } = fields;
  const theorem = readProofRow({ place, fields: { id, header, statement, code: "" } }, defaultHeader, index);
  return {
    ...theorem,
    proofs: replies.map(({ text, cutOff }) => readProof(template, theorem, { text, isCutOff: cutOff })),
  };
}

/**
 * What a row adds to the server's header is marked, so that the checker screens it where it stands. It must first
 * pass as a snippet, since a header has no limit of memory and a long one of time.
 */
async function screenedHeader(
  service: Service,
  header: string,
  signal: AbortSignal,
): Promise<string | Verdict> {
  if (header === service.header) return header;
  const read = importsOf(service, header);
  if ("refusal" in read) return refusal("bad-header", read.refusal);
  const bodyOf = (text: string): string => `${splitImports(text).body.trim()}\n`;
  const [body, trusted] = [bodyOf(header), bodyOf(service.header)];
  const kept = body.startsWith(trusted) ? trusted : "";
  const added = body.slice(kept.length);
  if (added.trim() === "") return read.imports + body;
  const { verdict, message, messages } = await checkSnippet(
    service,
    read.imports + added,
    service.config.verify.timeout,
    signal,
  );
  if (verdict === "proved" || verdict === "sorry") return read.imports + kept + UNTRUSTED_MARK + added;
  if (verdict === "error") return refusal(verdict, message);
  const reason = messages.find(({ severity }) => severity === "error")?.text ?? message;
  return refusal(
    "bad-header",
    `${reason}\nA row's header must pass as a snippet. Only the server's --header is trusted.`,
  );
}

async function verdictsOf(
  service: Service,
  { statement, proofs }: SampleRow,
  header: string | Verdict,
  signal: AbortSignal,
): Promise<Verdict[]> {
  if (typeof header !== "string") return proofs.map(() => header);
  const read = proofs.filter(({ unread }) => !unread);
  const verdicts = await service.batcher
    .verify({ header, statement }, read, signal)
    .catch((error: unknown) => read.map(() => refusal("error", messageOf(error))));
  return proofs.map(({ unread }) => (unread ? refusal(unread, "") : verdicts.shift()!));
}

export const verifyRoute: Route = async (service, { body, signal, admit }) => {
  const { rows: values, template } = request.parse(body);
  admit(values.length);
  const rows = values.map((value, index) => {
    try {
      return readRow(value, index, TEMPLATES[template], service.header);
    } catch (error) {
      if (error instanceof InputError) return { error: error.message };
      throw error;
    }
  });
  admit(sum(rows.map((row) => ("error" in row ? 0 : Math.max(0, row.proofs.length - 1)))));
  const headers = new Map<string, Promise<string | Verdict>>();
  const results = await Promise.all(
    rows.map(async (row) => {
      if ("error" in row) return row;
      if (!headers.has(row.header)) headers.set(row.header, screenedHeader(service, row.header, signal));
      return {
        verdicts: reportedVerdicts(
          row,
          await verdictsOf(service, row, await headers.get(row.header)!, signal),
        ),
      };
    }),
  );
  signal.throwIfAborted();
  reportFaults(
    service,
    results.flatMap((result) => ("error" in result ? [] : result.verdicts)),
  );
  return { results };
};
