import { commandWithSettings } from "./options.js";

export const workerCommand = commandWithSettings("worker", "not built yet");
