/** Starts the page: on the data inside it if it is a report, else on the server's. */
import { render } from "preact";
import type { Snapshot } from "../snapshot.js";
import { App } from "./app.js";
import { snapshotSource } from "./snapshot-source.js";
import { serverSource } from "./source.js";

const embedded = document.getElementById("snapshot")?.textContent;
const source = embedded ? snapshotSource(JSON.parse(embedded) as Snapshot) : serverSource;
render(<App source={source} />, document.getElementById("app")!);
