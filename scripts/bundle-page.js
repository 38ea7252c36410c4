// Bundles the page of the dashboard and the report into dist/page, under the licences of the packages in it.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

const OUT = "dist/page";

function filesIn(folder) {
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

function noticesOf(folder) {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = [...filesIn(folder), ...filesIn(join(folder, "licenses"))].filter((path) =>
    /^(LICENSE|NOTICE)/.test(basename(path)),
  );
  if (files.length === 0) throw new Error(`${folder} has no licence file`);
  return [`${name} ${version}`, ...files.map((path) => readFileSync(path, "utf8"))].join("\n\n");
}

function licenceComment({ inputs }) {
  const folders = Object.keys(inputs).flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const notices = [...new Set([...new Set(folders)].map(noticesOf))].join("\n\n");
  // A browser drops carriage returns before it checks the script against the page's hash of it.
  return `/*! This script includes the following packages.\n\n${notices.replaceAll("\r", "").replaceAll("*/", "* /")}\n*/\n`;
}

const { outputFiles, metafile } = await build({
  entryPoints: ["src/report/page/main.tsx", "src/report/page/style.css"],
  outdir: OUT,
  bundle: true,
  minify: true,
  target: "es2022",
  define: { "process.env.NODE_ENV": '"production"' },
  legalComments: "none",
  metafile: true,
  write: false,
});

mkdirSync(OUT, { recursive: true });
for (const { path, text } of outputFiles) {
  const content = path.endsWith(".js") ? licenceComment(metafile) + text : text;
  if (/<!--|<\/(script|style)/i.test(content)) throw new Error(`${path} cannot be put inline in HTML`);
  writeFileSync(path, content);
}
