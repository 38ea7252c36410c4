import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { closing } from "../../../src/core/closing.js";
import { statementHistory } from "../../../src/store/statement-history.js";
import { Store } from "../../../src/store/store.js";
import { temporaryFolder } from "../../support/files.js";

it("stores the start that headers share once, and gives each back whole in any order", async () => {
  const lines = Array.from({ length: 600 }, (_, n) => `def 𝔣${n} := 𝔣${n - 1} + 1\n`);
  // They grow, and now and then fall back, come again or are short.
  const lengthOf = (n: number) => (n % 50 === 0 ? n / 10 : n % 7 === 0 ? n - 3 : n);
  const headers = lines.map((_, n) => `${lines.slice(0, lengthOf(n)).join("")}open N${lengthOf(n)}`);
  const path = join(temporaryFolder(), "run.db");
  const ids = await closing(new Store(path, "write"), (store) =>
    store.atomically(() =>
      headers.map((header) => store.statements.add("dataset", { header, statement: "s" }, "s")),
    ),
  );
  expect(statSync(path).size).toBeLessThan(headers.join("").length / 2);
  await closing(new Store(path, "read"), (store) => {
    expect(statementHistory(store, ids[598]!)!.header).toBe(headers[598]);
    expect(store.statements.get(ids[500]!).header).toBe(headers[500]);
    expect(store.statements.where("1").map(({ header }) => header)).toEqual(headers);
    expect(store.column("SELECT count(*) FROM headers")).toEqual([new Set(headers).size]);
  });
});
