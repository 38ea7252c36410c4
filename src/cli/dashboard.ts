import { commandWithSettings } from "./options.js";

export const dashboardCommand = commandWithSettings("dashboard", "not built yet");
