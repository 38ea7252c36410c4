export { resolveConfig, resolveForSampling } from "../config/load.js";
