/** Everything that the prover reads off a statement: its features, and the candidates for each kind of slot. */
import { definedNames } from "../../../lean/commands.js";
import { tokenize } from "../../../lean/tokens.js";
import type { ProverState } from "../checkpoint.js";
import { featuresOf, growthOf, shapeOf } from "../features.js";
import { headOf, modulusOf, namesIn, type Sort, subexpressions } from "../syntax/expression.js";
import { type Goal, readGoal, termsOf } from "../syntax/goal.js";
import { type Candidate, CandidateList, LARGEST_COUNT, type SlotKind } from "./candidate.js";
import { numeralCandidates } from "./numerals.js";
import { lemmaCandidates } from "./retrieval.js";
import { enumerationCandidates, termCandidates, witnessCandidates } from "./terms.js";

/** The names that the header defines and the statement mentions, in the header's order. */
export function definitionsUsed(header: string, statement: string): string[] {
  const mentioned = new Set(tokenize(statement).map(({ text }) => text));
  return definedNames(header).filter((name) => mentioned.has(name));
}

export class ProofContext {
  readonly goal: Goal;
  readonly features: string[];
  private readonly whilePending = new Map<SlotKind, Candidate[]>();
  private readonly afterwards = new Map<SlotKind, Candidate[]>();

  constructor(
    statement: string,
    private readonly definitions: readonly string[],
    private readonly lemmas: ProverState["lemmas"],
  ) {
    this.goal = readGoal(statement);
    this.features = featuresOf(this.goal, definitions);
  }

  /** While the introduction is `pending`, the names that it binds are out of scope. */
  candidates(kind: SlotKind, pending: boolean): Candidate[] {
    const cache = pending ? this.whilePending : this.afterwards;
    let candidates = cache.get(kind);
    if (candidates === undefined) cache.set(kind, (candidates = this.propose(kind, pending)));
    return candidates;
  }

  private propose(kind: SlotKind, pending: boolean): Candidate[] {
    const list = new CandidateList();
    const goal = pending ? beforeIntroduction(this.goal) : this.goal;
    switch (kind) {
      case "witness":
        return pending ? [] : witnessCandidates(goal);
      case "term":
        return termCandidates(goal);
      case "numeral":
        return numeralCandidates(this.goal);
      case "count":
        return this.candidates("numeral", pending).filter(({ text }) => +text >= 2 && +text <= LARGEST_COUNT);
      case "variable":
        return variableCandidates(goal, ["nat", "int", "rat", "real", "other"]);
      case "list":
      case "function":
        return variableCandidates(goal, [kind]);
      case "lemma":
        return lemmaCandidates(this.goal, this.lemmas);
      case "enumeration":
        return pending ? [] : enumerationCandidates(goal, this.candidates("numeral", pending));
      case "introduction":
        if (pending) list.add(goal.introduction, []);
        break;
      case "definitions":
        if (this.definitions.length > 0) list.add(this.definitions.join(", "), []);
        break;
      case "call":
        for (const node of subexpressions(goal.conclusion)) {
          if (node.operator !== "apply" || !this.definitions.includes(headOf(node))) continue;
          list.add(node.text, [`on ${node.operands.at(-1)!.operator}`], namesIn(node));
        }
        break;
      case "value":
        for (const node of termsOf(goal)) {
          const isUnknown = goal.variables.some(({ name }) => name === headOf(node));
          if (node.operator === "apply" && isUnknown)
            list.add(node.text, [`on ${node.operands.at(-1)!.operator}`]);
        }
        break;
      case "hypothesis":
        for (const { name, type } of goal.hypotheses) {
          const arity = type.binders === undefined ? [] : [`binds ${type.binders.length}`];
          list.add(name, [shapeOf(type), type.operator, growthOf(type), ...arity], namesIn(type));
        }
    }
    return list.all();
  }
}

function beforeIntroduction(goal: Goal): Goal {
  return {
    ...goal,
    variables: goal.variables.filter(({ late }) => !late),
    hypotheses: goal.hypotheses.filter(({ late }) => !late),
    conclusion: { ...goal.target, operator: "opaque", operands: [] },
  };
}

function variableCandidates(goal: Goal, sorts: readonly Sort[]): Candidate[] {
  const list = new CandidateList();
  const nodes = termsOf(goal);
  const powers = nodes.filter(({ operator }) => operator === "^");
  const roles = Object.entries({
    "in goal": [goal.conclusion],
    "in fact": goal.hypotheses.map(({ type }) => type),
    "in base": powers.map(({ operands }) => operands[0]!),
    "in exponent": powers.map(({ operands }) => operands[1]!),
    "in modulus": nodes.flatMap((node) => modulusOf(node) ?? []),
    "last argument": nodes
      .filter(({ operator }) => operator === "apply")
      .map(({ operands }) => operands.at(-1)!),
  }).map(([role, places]) => ({ role, names: new Set(places.flatMap(namesIn)) }));
  for (const [place, { name, sort }] of goal.variables.filter(({ sort }) => sorts.includes(sort)).entries()) {
    const tags = roles.filter(({ names }) => names.has(name)).map(({ role }) => role);
    list.add(name, [sort, `place ${Math.min(place, 2)}`, ...tags]);
  }
  return list.all();
}
