/** The one HTML document behind the dashboard and the report, with all that it needs inline. */
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { RunError } from "../core/errors.js";
import { packagePath } from "../core/paths.js";
import type { Snapshot } from "./snapshot.js";

function bundled(name: string): string {
  const path = packagePath("dist", "page", name);
  if (!existsSync(path)) throw new RunError(`${path} is missing; npm run build makes it`);
  return readFileSync(path, "utf8");
}

function hashSource(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

/** A browser reads HTML more slowly than it unpacks gzip, and no text in base64 can close the element. */
function dataElement(snapshot: Snapshot): string {
  const packed = gzipSync(JSON.stringify(snapshot)).toString("base64");
  return `<script type="application/gzip" id="snapshot">${packed}</script>`;
}

/** With a snapshot the page may fetch nothing; without one, only from its own server. */
export function pageHtml(snapshot?: Snapshot): string {
  const [script, style] = [bundled("main.js"), bundled("style.css")];
  const policy = [
    "default-src 'none'",
    `script-src ${hashSource(script)}`,
    `style-src ${hashSource(style)}`,
    `connect-src ${snapshot ? "'none'" : "'self'"}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>stp ${snapshot ? "report" : "dashboard"}</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
<div id="app"></div>
${snapshot ? dataElement(snapshot) : ""}
<script>${script}</script>
</body>
</html>
`;
}
