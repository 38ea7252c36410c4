/** Every addition. The name that it is exported under is its switch in `[additions]`. */
export { refute } from "./refute/refute.js";
export { screen } from "./screen.js";
export { easier } from "./easier.js";
export { harvest } from "./harvest.js";
export { guide } from "./guide/guide.js";
export { reuseLemmas } from "./reuse-lemmas.js";
export { stopEarly } from "./stop-early.js";
export { spaceRevisits } from "./space-revisits.js";
export { frontier } from "./frontier.js";
export { restate } from "./restate.js";
export { search } from "./search.js";
