/** The header of each theorem of a file. No theorem without a proof is in one, so that nothing is proved from `sorry`. */
import { type Block, type FileTheorem, isUnproved } from "./blocks.js";
import { type Dependencies, type DependencyGraph, dependencyGraph } from "./dependencies.js";

/** Past this many characters in a file's distinct headers together, each keeps only what its theorem can depend on. */
const WHOLE_HEADERS_LENGTH = 32_000;
/** Such a header also keeps proved theorems from this many blocks before its own, up to this many characters. */
const NEARBY = { blocks: 16, length: 2000 };

export class FileHeaders {
  private readonly graph: DependencyGraph;
  /** Theorems that no header may hold. */
  private readonly barred = new Set<Block>();
  /** Blocks that name a barred one. Names can mislead, so one that a statement needs is kept. */
  private readonly doubtful = new Set<Block>();
  private readonly sound: Block[] = [];
  /** For each block, the last sound theorem before it that has an attribute, such as `@[simp]`. */
  private readonly lastTagged: (Block | undefined)[] = [];
  private readonly places = new Map<FileTheorem, { block: Block; isLong: boolean }>();

  /** `isBarred` names more theorems to leave out. */
  constructor(
    private readonly blocks: readonly Block[],
    isBarred: (theorem: FileTheorem) => boolean = () => false,
  ) {
    this.graph = dependencyGraph(blocks);
    const isUnfit = (theorem: FileTheorem): boolean =>
      theorem.keyword === "example" || isUnproved(theorem) || isBarred(theorem);
    let [length, counted, total] = [0, 0, 0];
    let tagged: Block | undefined;
    for (const block of blocks) {
      if (block.theorems.length > 0 && counted < length) total += counted = length;
      for (const theorem of block.theorems)
        this.places.set(theorem, { block, isLong: total > WHOLE_HEADERS_LENGTH });
      this.lastTagged.push(tagged);
      const { named, isScoped } = this.graph.nodes[block.index]!;
      const isFrame = isScoped || block.commands[0]!.keyword === "end";
      if (block.theorems.some(isUnfit) || this.graph.namesakes.has(block)) this.barred.add(block);
      else if (!isFrame && named.some((other) => !this.isSound(other))) this.doubtful.add(block);
      else {
        this.sound.push(block);
        length += block.text.length;
        if (block.theorems.length > 0 && block.code.includes("@[")) tagged = block;
      }
    }
  }

  /** The header that suits the file's size. */
  of(theorem: FileTheorem): string {
    return this.places.get(theorem)!.isLong ? this.short(theorem, NEARBY.length) : this.whole(theorem);
  }

  /** Those to try in turn, where Lean refuses one. */
  *choices(theorem: FileTheorem): Generator<string> {
    yield this.of(theorem);
    yield this.short(theorem, 0);
    yield this.whole(theorem);
  }

  private isSound(block: Block): boolean {
    return !this.barred.has(block) && !this.doubtful.has(block);
  }

  private whole(theorem: FileTheorem): string {
    const { index } = this.places.get(theorem)!.block;
    const kept = this.doubtful.size > 0 ? this.needed(theorem) : new Set<Block>();
    for (const block of this.sound) {
      if (block.index >= index) break;
      kept.add(block);
    }
    return joined(kept, theorem);
  }

  private short(theorem: FileTheorem, room: number): string {
    const { index } = this.places.get(theorem)!.block;
    const kept = this.needed(theorem);
    for (const block of this.blocks.slice(Math.max(0, index - NEARBY.blocks), index).reverse()) {
      const { subject } = this.graph.nodes[block.index]!;
      if (block.theorems.length === 0 || !this.isSound(block) || (subject && !kept.has(subject))) continue;
      for (const added of this.reached([block], index, kept, room)) {
        kept.add(added);
        room -= added.text.length;
      }
    }
    return joined(kept, theorem);
  }

  private needed(theorem: FileTheorem): Set<Block> {
    const { block } = this.places.get(theorem)!;
    const own = this.direct(this.graph.statements.get(theorem)!, block);
    return this.reached([...own, ...this.soundBefore(this.graph.general, block.index)], block.index);
  }

  private direct({ named, scope, hasTactics }: Dependencies, { index }: Block): Block[] {
    return [...named, scope, hasTactics ? this.lastTagged[index] : undefined].filter((block) => !!block);
  }

  private soundBefore(blocks: readonly Block[], end: number): Block[] {
    return blocks.filter((block) => block.index < end && this.isSound(block));
  }

  /** `pending` and all that it needs before `end`, less what is `known`; or nothing, if that is longer than `room`. */
  private reached(pending: Block[], end: number, known = new Set<Block>(), room = Infinity): Set<Block> {
    const found = new Set<Block>();
    for (let block = pending.pop(); block; block = pending.pop()) {
      if (found.has(block) || known.has(block) || this.barred.has(block)) continue;
      found.add(block);
      room -= block.text.length;
      if (room < 0) return new Set();
      const node = this.graph.nodes[block.index]!;
      // Each tagged theorem leads to the one before.
      const hasTactics = node.hasTactics || this.lastTagged[block.index + 1] === block;
      for (const next of this.direct({ ...node, hasTactics }, block)) pending.push(next);
      for (const next of this.soundBefore(node.followers, end)) pending.push(next);
    }
    return found;
  }
}

function joined(blocks: Iterable<Block>, { preface }: FileTheorem): string {
  const inOrder = [...blocks].sort((a, b) => a.index - b.index);
  return inOrder.map(({ text }) => text).join("") + preface;
}
