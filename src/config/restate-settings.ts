/** The settings of `stp restate`. */
import { z } from "zod";
import { count } from "./value-types.js";

export const restate = z.strictObject({
  variants: count
    .max(256)
    .default(4)
    .describe("The most variants that `stp restate` gives of one statement."),
});
