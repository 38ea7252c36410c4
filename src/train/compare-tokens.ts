/** Whether a server's tokenizer keeps Lean text, and gives the model the tokens that it is trained on. */
import type { Config } from "../config/schema.js";
import { closing } from "../core/closing.js";
import { RunError } from "../core/errors.js";
import { type Prompt, Renderer } from "../llm/renderer.js";
import { ModelClient } from "../llm/server/client.js";
import { Rejection, UnusableReply } from "../llm/server/endpoint.js";
import { SERVERS } from "../llm/server/servers.js";
import { ServerTokenizer } from "../llm/server/tokenizer.js";
import { type RowTokens, TorchTrainer } from "./torch-trainer.js";

const STATEMENT =
  "theorem t (f : ℕ → ℝ) (h₀ : ∀ n, f n ≠ 0) : ∃ x : ℝ, x⁻¹ ≤ ‖∑ i ∈ Finset.range 2025, f i‖ := by";
/** With what tokenizers are known to lose: indentation, a run of spaces before a digit, a space before `.` or `,`, subscripts, and letters of four bytes. */
const LEAN_TEXT = `${STATEMENT}\n  have h₁ : 𝓝 0 = 𝓝 0 := .refl _\n  have : 2 =\n    2 := rfl\n\n  refine ⟨0 , ?_⟩\n    <;> simp [← h₁, Nat.cast_le'] ; exact?`;
const SHOWN = 8;

/** From the first place where they differ. Nothing if they are equal. */
function difference<T>(left: readonly T[], right: readonly T[]): [at: number, T[], T[]] | undefined {
  const at = (left.length > right.length ? left : right).findIndex(
    (_, index) => left[index] !== right[index],
  );
  return at < 0 ? undefined : [at, left.slice(at, at + SHOWN), right.slice(at, at + SHOWN)];
}

function assertSameTokens(what: string, served: readonly number[], trained: readonly number[]): void {
  const found = difference(served, trained);
  if (!found) return;
  const [at, ofServer, ofTrainer] = found;
  const [shorter, longer] = served.length < trained.length ? [served, trained] : [trained, served];
  const cause = difference(shorter, longer.slice(1))
    ? `Give both the same tokenizer and chat template. If they have, set "tokenizer_class" to "TokenizersBackend" in the model's tokenizer_config.json, so that vLLM follows its tokenizer.json.`
    : `Only the ${longer === served ? "server" : "trainer"} begins with the extra token ${longer[0]}, most likely BOS.`;
  throw new RunError(
    `${what} differs from token ${at} on: the server has [${ofServer.join(", ")}], the trainer [${ofTrainer.join(", ")}].\n${cause}`,
  );
}

async function compare(tokenizer: ServerTokenizer, prompt: Prompt, trained?: RowTokens): Promise<string> {
  const tokens = await tokenizer.encode(LEAN_TEXT);
  // SentencePiece puts a space before a text, and llama.cpp gives it back.
  const changed = difference([...LEAN_TEXT], [...(await tokenizer.decode(tokens)).replace(/^ /, "")]);
  if (changed) {
    const [sent, returned] = [changed[1], changed[2]].map((characters) =>
      JSON.stringify(characters.join("")),
    );
    throw new RunError(`its tokenizer changes Lean text: ${sent} comes back as ${returned}`);
  }
  if (!trained) return "Lean text comes back unchanged; only the torch trainer's tokens can be compared";
  assertSameTokens("the prompt", await tokenizer.encodePrompt(prompt), trained.prompt);
  assertSameTokens("Lean text", tokens, trained.target.slice(0, -1));
  return `Lean text comes back unchanged; a prompt is the same ${trained.prompt.length} tokens as in training`;
}

/** A line for each server, which must be running. */
export async function compareTokens(config: Config, signal: AbortSignal): Promise<string[]> {
  const { policy, trainer, run } = config;
  const prompt = (await Renderer.open(config)).proverPrompt({
    header: "import Mathlib",
    statement: STATEMENT,
  });
  const [trained] =
    trainer.kind === "torch" && run.method !== "sampling"
      ? await new TorchTrainer(config).tokenize([{ ...prompt, target: LEAN_TEXT }], policy.checkpoint)
      : [];
  const tryServer = async (client: ModelClient): Promise<string> => {
    await client.connect(signal);
    const { tokenizer } = policy.server ? SERVERS[policy.server] : client.quirks;
    if (!tokenizer) return `${client.origin}: not tried, since it is not known to offer its tokenizer`;
    try {
      return `${client.origin}: ${await compare(new ServerTokenizer(client, tokenizer, signal), prompt, trained)}`;
    } catch (error) {
      // A proxy may pass on OpenAI's routes alone.
      if (error instanceof Rejection || error instanceof UnusableReply) return `not tried: ${error.message}`;
      throw error instanceof RunError ? new RunError(`${client.origin}: ${error.message}`) : error;
    }
  };
  return Promise.all(policy.url.map((url) => closing(new ModelClient(url, policy), tryServer)));
}
