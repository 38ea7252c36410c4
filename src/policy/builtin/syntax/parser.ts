/** A forgiving parser of Lean terms: what it cannot read becomes an opaque leaf. */
import {
  findClosing,
  findOutsideBrackets,
  isName,
  isNumeral,
  isOpening,
  type Token,
} from "../../../lean/tokens.js";
import type { Binder, Expression } from "./expression.js";

const SPELLINGS = new Map(
  Object.entries({ "->": "→", "<->": "↔", "<=": "≤", ">=": "≥", "/\\": "∧", "\\/": "∨", λ: "fun" }),
);
const PRECEDENCE = new Map(
  Object.entries({ 20: "↔", 25: "→", 30: "∨", 35: "∧", 50: "= ≠ < ≤ > ≥ ∣ ≡ ∈ ∉ ⊆ == !=" })
    .concat(Object.entries({ 65: "+ - ++", 67: "::", 70: "* / %", 75: "^" }))
    .flatMap(([level, operators]) => operators.split(" ").map((operator) => [operator, Number(level)])),
);
const RIGHT_ASSOCIATIVE = new Set(["→", "∨", "∧", "::", "^"]);
const QUANTIFIERS = new Set(["∀", "∃", "∃!", "fun"]);
const KEYWORDS = new Set(["fun", "if", "then", "else", "let", "match", "in"]);
const UNKNOWN_OPERATOR_PRECEDENCE = 65;

class Unreadable extends Error {}

function spelling(token: Token | undefined): string {
  return token === undefined ? "" : (SPELLINGS.get(token.text) ?? token.text);
}

function leaf(
  source: string,
  tokens: readonly Token[],
  operator: string,
  operands: Expression[] = [],
): Expression {
  const start = tokens[0]?.start ?? 0;
  const end = tokens.at(-1)?.end ?? 0;
  return { operator, operands, start, end, text: source.slice(start, end) };
}

export function parseExpression(source: string, tokens: readonly Token[]): Expression {
  try {
    return new Parser(source, tokens).whole();
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    // Its names still say what the statement is about.
    const names = tokens.filter(({ text }) => isName(text)).map((token) => leaf(source, [token], "name"));
    return leaf(source, tokens, "opaque", names);
  }
}

/** Reads `a b : T`, `a (b c : T) {d : U}` and the like. Instance binders are left out. */
export function parseBinders(source: string, tokens: readonly Token[]): Binder[] {
  const colon = findOutsideBrackets(tokens, [":"]);
  const type = colon < 0 ? undefined : parseExpression(source, tokens.slice(colon + 1));
  const binders: Binder[] = [];
  for (let index = 0; index < (colon < 0 ? tokens.length : colon); index++) {
    const { text, start, end } = tokens[index]!;
    if (isName(text)) binders.push({ name: text, type, start, end });
    if (!isOpening(text)) continue;
    const closing = findClosing(tokens, index);
    if (closing < 0) break;
    const group = text === "[" ? [] : parseBinders(source, tokens.slice(index + 1, closing));
    binders.push(...group.map((binder) => ({ ...binder, start, end: tokens[closing]!.end })));
    index = closing;
  }
  return binders;
}

class Parser {
  private position = 0;
  /** How many `|…|` are open. */
  private bars = 0;

  constructor(
    private readonly source: string,
    private readonly tokens: readonly Token[],
  ) {}

  whole(): Expression {
    const expression = this.expression(0);
    if (this.position < this.tokens.length) throw new Unreadable();
    return expression;
  }

  private peek(ahead = 0): string {
    return spelling(this.tokens[this.position + ahead]);
  }

  private node(from: number, operator: string, operands: Expression[] = []): Expression {
    return leaf(this.source, [this.tokens[from]!, this.tokens[this.position - 1]!], operator, operands);
  }

  private atModulus(): boolean {
    return this.peek() === "[" && this.peek(1).endsWith("MOD");
  }

  private expression(least: number): Expression {
    const from = this.position;
    let left = this.prefixed();
    while (this.peek() !== "" && !this.atModulus()) {
      const operator = this.peek();
      if (operator === "|" && this.bars > 0) break;
      if (isName(operator) || [",", ":", ":="].includes(operator)) throw new Unreadable();
      const precedence = PRECEDENCE.get(operator) ?? UNKNOWN_OPERATOR_PRECEDENCE;
      if (precedence < least) break;
      this.position++;
      const operands = [left, this.expression(precedence + (RIGHT_ASSOCIATIVE.has(operator) ? 0 : 1))];
      if (operator === "≡") operands.push(parseExpression(this.source, this.bracketed().slice(1)));
      left = this.node(from, operator, operands);
    }
    return left;
  }

  private prefixed(): Expression {
    const from = this.position;
    const first = this.peek();
    if (QUANTIFIERS.has(first)) return this.quantified();
    if (first === "¬" || first === "-") {
      this.position++;
      const operand = this.expression(first === "¬" ? 40 : 75);
      return this.node(from, first === "¬" ? "¬" : "negate", [operand]);
    }
    const parts = [this.inverted(from, first === "|" ? this.absolute() : this.atom())];
    while (this.atAtom()) parts.push(this.inverted(this.position, this.atom()));
    return parts.length === 1 ? parts[0]! : this.node(from, "apply", parts);
  }

  /** The bars touch what they enclose, unlike those of `||` and `<|`. */
  private absolute(): Expression {
    const from = this.position++;
    if (this.tokens[from]!.end !== this.tokens[this.position]?.start) throw new Unreadable();
    this.bars++;
    const operand = this.expression(0);
    this.bars--;
    if (this.peek() !== "|") throw new Unreadable();
    this.position++;
    return this.node(from, "abs", [operand]);
  }

  /** The operand with any `⁻¹` that follow it. */
  private inverted(from: number, operand: Expression): Expression {
    if (this.peek() !== "⁻" || this.peek(1) !== "¹") return operand;
    this.position += 2;
    return this.inverted(from, this.node(from, "⁻¹", [operand]));
  }

  private quantified(): Expression {
    const from = this.position;
    const quantifier = this.peek();
    const separator = findOutsideBrackets(this.tokens, [",", "=>", "↦"], from);
    if (separator < 0) throw new Unreadable();
    const head = this.tokens.slice(from + 1, separator);
    this.position = separator + 1;
    let body = this.expression(0);
    // `∀ n ≥ 2, p` means `∀ n, n ≥ 2 → p`.
    const bounded = PRECEDENCE.get(spelling(head[1])) === 50;
    if (bounded) {
      body = this.node(from + 1, quantifier === "∀" ? "→" : "∧", [parseExpression(this.source, head), body]);
    }
    const binders = parseBinders(this.source, bounded ? head.slice(0, 1) : head);
    return { ...this.node(from, quantifier, [body]), binders };
  }

  private atAtom(): boolean {
    const next = this.peek();
    if (KEYWORDS.has(next) || this.atModulus()) return false;
    return isName(next) || isOpening(next) || /^[\d.↑·]/.test(next);
  }

  private atom(): Expression {
    if (!this.atAtom()) throw new Unreadable();
    const from = this.position;
    const first = this.peek();
    if (!isOpening(first)) {
      this.position++;
      if (first === "↑") return this.atom();
      return this.node(from, isNumeral(first) ? "numeral" : /^[\d·]/.test(first) ? "opaque" : "name");
    }
    const inside = this.bracketed();
    if (first !== "(") return this.node(from, "opaque");
    const colon = QUANTIFIERS.has(spelling(inside[0])) ? -1 : findOutsideBrackets(inside, [":", "∀", "∃"]);
    if (inside[colon]?.text !== ":") return parseExpression(this.source, inside);
    const sides = [inside.slice(0, colon), inside.slice(colon + 1)];
    const operands = sides.map((side) => parseExpression(this.source, side));
    return this.node(from, ":", operands);
  }

  private bracketed(): Token[] {
    const closing = isOpening(this.peek()) ? findClosing(this.tokens, this.position) : -1;
    if (closing < 0) throw new Unreadable();
    const inside = this.tokens.slice(this.position + 1, closing);
    this.position = closing + 1;
    return inside;
  }
}
