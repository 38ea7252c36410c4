/** The settings of the queue that a run shares with its workers. */
import { z } from "zod";

export const queue = z.strictObject({});
