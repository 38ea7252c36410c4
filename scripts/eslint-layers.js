// The lint rule for the layout of src/. Unlike import/no-cycle, it counts imports of types too.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import ts from "typescript";

/** The project's own files that this one imports, each with the place where it does. */
function importsOf(file, text = readFileSync(file, "utf8")) {
  return ts.preProcessFile(text).importedFiles.flatMap(({ fileName, pos }) => {
    const stem = resolve(dirname(file), fileName).replace(/\.js$/, "");
    const target = fileName.startsWith(".") && [`${stem}.ts`, `${stem}.tsx`].find(existsSync);
    return target ? { target, pos } : [];
  });
}

export function layers(root, order, additions) {
  const pathOf = (file) => relative(resolve(import.meta.dirname, "..", root), file);
  const layerOf = (file) => pathOf(file).split("/")[0];
  const additionOf = (file) =>
    pathOf(file).startsWith(`${additions.folder}/`)
      ? relative(additions.folder, pathOf(file)).split("/")[0]
      : undefined;

  function faultOfOrder(file, target) {
    const [own, other] = [layerOf(file), layerOf(target)];
    if (!order.includes(own)) return `${own} is not among the layers in eslint.config.js`;
    if (order.indexOf(other) > order.indexOf(own))
      return `${own} comes before ${other}, and may not import it`;
    const [from, to] = [additionOf(file), additionOf(target)];
    const isOpen =
      to === additions.list
        ? pathOf(file) === additions.readBy
        : [to, additions.list].includes(from) || (to === additions.common && from !== undefined);
    return to === undefined || isOpen
      ? undefined
      : `only ${join(additions.folder, additions.list)} may name an addition`;
  }

  /** Any other cycle has an import against the order, so the search stays in the layer. */
  function cycleThrough(file, next, seen) {
    if (next === file) return [file];
    if (seen.has(next) || layerOf(next) !== layerOf(file)) return undefined;
    seen.add(next);
    for (const { target } of importsOf(next)) {
      const rest = cycleThrough(file, target, seen);
      if (rest) return [next, ...rest];
    }
    return undefined;
  }

  return {
    create: ({ filename, sourceCode, report }) => ({
      Program() {
        const seen = new Set();
        for (const { target, pos } of importsOf(filename, sourceCode.text)) {
          const cycle = cycleThrough(filename, target, seen)?.map(pathOf).join(" → ");
          const message = faultOfOrder(filename, target) ?? (cycle && `a cycle of imports: ${cycle}`);
          if (message) report({ loc: sourceCode.getLocFromIndex(pos), message });
        }
      },
    }),
  };
}
