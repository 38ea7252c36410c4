/** The JSON that the live page asks for. */
import { type ErrorRequestHandler, Router } from "express";
import { z } from "zod";
import { messageOf } from "../core/errors.js";
import type { RunFolder } from "../store/run-folder.js";
import { samplePage } from "../store/sample-pages.js";
import { GROUPS, searchStatements } from "../store/statement-search.js";
import { failuresIn } from "./failures.js";
import { type NamedRun, readRun } from "./named-runs.js";
import { iterationView, type Overview, runView, statementView } from "./views.js";

const MAX_PAGE = 100;
const MAX_OFFSPRING = 50;

const whole = z.coerce.number().int().min(0);
const item = z.object({ id: whole });
const slice = z.object({ offset: whole.default(0), limit: whole.min(1).max(MAX_PAGE).default(MAX_PAGE) });
const search = slice.extend({
  text: z.string().default(""),
  group: z.enum(GROUPS).default("all"),
  iteration: whole.optional(),
});

const reportError: ErrorRequestHandler = (error: Error & { status?: number }, _, response, next) => {
  if (response.headersSent) return next(error);
  if (error instanceof z.ZodError) response.status(400).type("text").send(z.prettifyError(error));
  else
    response
      .status(error.status ?? 500)
      .type("text")
      .send(messageOf(error));
};

export function api(runs: readonly NamedRun[]): Router {
  const router = Router();
  const serve = <Query>(
    name: string,
    schema: z.ZodType<Query>,
    read: (run: RunFolder, query: Query) => unknown,
  ): void => {
    router.get(`/${name}`, async (request, response) => {
      const run = runs[z.object({ run: whole }).parse(request.query).run];
      const query = schema.parse(request.query);
      const found = run && (await readRun(run, (folder) => read(folder, query)));
      if (found === undefined) response.sendStatus(404);
      else response.json(found);
    });
  };

  router.get("/overview", async (_, response) => {
    const views = runs.map(({ name, path }) =>
      readRun({ name, path }, (run) => runView(run, name)).catch((error) => ({
        name,
        error: messageOf(error),
      })),
    );
    response.json({ runs: await Promise.all(views), readAt: Date.now() } satisfies Overview);
  });
  serve("iteration", item, (run, { id }) => iterationView(run, id));
  serve("failures", item, ({ store }, { id }) => failuresIn(store, id));
  serve("statements", search, ({ store }, query) => searchStatements(store.sql, query));
  serve("statement", item, (run, { id }) => statementView(run, id, MAX_OFFSPRING));
  serve("samples", slice.extend(item.shape), ({ store }, { id, ...wanted }) => samplePage(store, id, wanted));
  return router.use(reportError);
}
