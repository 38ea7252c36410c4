import { commandWithSettings } from "./options.js";

export const reportCommand = commandWithSettings("report", "not built yet");
