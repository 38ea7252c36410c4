/** Starts the page: on the data inside it if it is a report, else on the server's. */
import { render } from "preact";
import type { Snapshot } from "../snapshot.js";
import { App } from "./app.js";
import { snapshotSource } from "./snapshot-source.js";
import { serverSource } from "./source.js";

async function unpacked(base64: string): Promise<Snapshot> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return (await new Response(json).json()) as Snapshot;
}

async function start(): Promise<void> {
  const embedded = document.getElementById("snapshot")?.textContent;
  const source = embedded ? snapshotSource(await unpacked(embedded)) : serverSource;
  render(<App source={source} />, document.getElementById("app")!);
}

void start();
