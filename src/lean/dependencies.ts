/** What each block of a file may depend on, judged by names. It errs towards more, and Lean has the last word. */
import type { Block, FileTheorem } from "./blocks.js";
import { maskSource } from "./source.js";
import { proofStart } from "./statement-text.js";
import { AFTER_NAME, NAME_CHARACTER } from "./tokens.js";

export interface Dependencies {
  /** The earlier blocks that declare its words. */
  named: Block[];
  /** The last command in force, such as `namespace`, `open` or `variable`. Each of those leads to the one before. */
  scope?: Block;
  /** Whether it has tactics, which use lemmas that they do not name. */
  hasTactics: boolean;
}

export interface Node extends Dependencies {
  /** Commands that come with it, if they are before the statement: its `end`, its instances and its attributes. */
  followers: Block[];
  /** For a theorem, the latest block that its statement names. */
  subject?: Block;
  /** Whether it holds only until its scope ends. */
  isScoped: boolean;
}

export interface DependencyGraph {
  nodes: Node[];
  /** Of each theorem's statement alone. */
  statements: Map<FileTheorem, Dependencies>;
  /** Those that may bear on any later command: imports, notation, and instances for a library's types. */
  general: Block[];
  /** The theorems that share their full name with another. */
  namesakes: Set<Block>;
}

const DECLARES =
  /^(theorem|lemma|(irreducible_)?def|abbrev|structure|class|(co)?inductive|opaque|axiom|alias)$/;
const SCOPED = /^(namespace|section|open|variable|universe|set_option|include|omit|(un)?seal)$/;
const FOLLOWS = /^(instance|attribute|export|grind_pattern|add_decl_doc|deriving\s+instance)$/;
const DOTTED = new RegExp(String.raw`\.?[${NAME_CHARACTER}]+(?:\.[${NAME_CHARACTER}]+)*`, "gu");

function namesIn(code: string): string[][] {
  return [...new Set(code.match(DOTTED))].map((name) => name.split("."));
}

/** The parts of the names after the keyword. `alias ⟨a, b⟩` declares two. */
function declaredNames(code: string, keyword: string): string[][] {
  const pattern = String.raw`(?<![^\s\]])${keyword}\s+(?:inductive\s+|abbrev\s+|\(priority[^)]*\)\s*)?(⟨[^⟩]*⟩|[^${AFTER_NAME}]+)`;
  return namesIn(new RegExp(pattern, "u").exec(code)?.[1] ?? "");
}

/** A block under each way to write its name: `f` at the root, `A.f` in a namespace `A`, and `.f` for any. */
class Declarations {
  private readonly blocks = new Map<string, Block[]>();

  add(fullName: readonly string[], block: Block): void {
    for (const key of [fullName.slice(-2).join("."), `.${fullName.at(-1)}`]) {
      const known = this.blocks.get(key);
      if (known) known.push(block);
      else this.blocks.set(key, [block]);
    }
  }

  has(fullName: readonly string[]): boolean {
    return this.blocks.has(fullName.slice(-2).join("."));
  }

  namedIn(code: string, namespaces: readonly string[]): Block[] {
    const get = (key: string): Block[] | undefined => this.blocks.get(key);
    const declaring = (part: string, at: number, parts: string[]): Block[] =>
      at === 0
        ? [part, ...namespaces.map((namespace) => `${namespace}.${part}`)].flatMap((key) => get(key) ?? [])
        : (get(`${parts[at - 1]}.${part}`) ?? get(`.${part}`) ?? []);
    return [...new Set(namesIn(code).flatMap((parts) => parts.flatMap(declaring)))];
  }
}

interface Scope {
  opener?: Block;
  namespace: string[];
  /** The last parts of the namespaces that are open. */
  visible: string[];
  last?: Block;
}

function latest(blocks: readonly Block[]): Block | undefined {
  return blocks.reduce<Block | undefined>((a, b) => (a && a.index > b.index ? a : b), undefined);
}

export function dependencyGraph(blocks: readonly Block[]): DependencyGraph {
  const graph: DependencyGraph = { nodes: [], statements: new Map(), general: [], namesakes: new Set() };
  const [declarations, namespaces] = [new Declarations(), new Declarations()];
  const theoremNames = new Map<string, Block>();
  const scopes: Scope[] = [{ namespace: [], visible: [] }];
  for (const block of blocks) {
    const scope = scopes.at(-1)!;
    const { keyword, code } = block.commands[0]!;
    const names = block.commands
      .flatMap(({ keyword, code }) =>
        DECLARES.test(keyword) || keyword === "instance" ? declaredNames(code, keyword) : [],
      )
      .map((name) => (name[0] === "_root_" ? name.slice(1) : [...scope.namespace, ...name]));
    const opened = namesIn(
      block.code.match(/(?<!\S)(?:open|export)\s(?:(?!\sin\s)[^])*/g)?.join(" ") ?? "",
    ).flat();
    const visible = [
      ...new Set([...scope.visible, ...opened, ...names.flatMap((name) => name.slice(0, -1))]),
    ];
    const dependenciesOf = (code: string): Dependencies => ({
      named: [...declarations.namedIn(code, visible), ...namespaces.namedIn(opened.join(" "), visible)],
      scope: scope.last,
      hasTactics: /\b(by|decreasing_by|termination_by)\b/.test(code),
    });
    const signature = (code: string): string => code.slice(0, proofStart(code));
    const isScoped = SCOPED.test(keyword) || /(?<![^\s[,])local\s/.test(signature(code));
    const node: Node = {
      ...dependenciesOf(block.code),
      followers: [],
      isScoped: isScoped && !DECLARES.test(keyword),
    };
    graph.nodes.push(node);
    for (const theorem of block.theorems)
      graph.statements.set(theorem, dependenciesOf(maskSource(theorem.preface) + signature(theorem.code)));
    node.subject = latest(declarations.namedIn(signature(code), visible));

    const written = /^(namespace|section|end)$/.test(keyword)
      ? (declaredNames(code, keyword)[0] ?? [""])
      : [];
    if (node.isScoped && written.length === 0) {
      scope.last = block;
      if (keyword === "open") scope.visible = visible;
    } else if (keyword === "end") {
      for (const { opener } of scopes.splice(Math.max(1, scopes.length - written.length))) {
        graph.nodes[opener!.index]!.followers.push(block);
        node.named.push(opener!);
      }
      node.scope = undefined;
    } else if (written.length > 0) {
      for (const part of written) {
        const { namespace, visible } = scopes.at(-1)!;
        const own = keyword === "namespace" ? [part] : [];
        scopes.push({
          opener: block,
          last: block,
          namespace: [...namespace, ...own],
          visible: [...visible, ...own],
        });
      }
    } else if (FOLLOWS.test(keyword) && node.subject) graph.nodes[node.subject.index]!.followers.push(block);
    else if (!DECLARES.test(keyword) && !/^(mutual|example)$/.test(keyword)) graph.general.push(block);

    for (const name of names) declarations.add(name, block);
    // `open` refuses a namespace that nothing has made.
    for (const made of [scopes.at(-1)!.namespace, ...names.map((name) => name.slice(0, -1))]) {
      for (let length = 1; length <= made.length; length++)
        if (!namespaces.has(made.slice(0, length))) namespaces.add(made.slice(0, length), block);
    }
    for (const name of block.theorems.length > 0 ? names.map((parts) => parts.join(".")) : []) {
      if (theoremNames.has(name) && !name.includes("__"))
        graph.namesakes.add(block).add(theoremNames.get(name)!);
      theoremNames.set(name, block);
    }
  }
  return graph;
}
