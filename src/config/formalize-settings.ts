/** The settings of `stp formalize`. */
import { z } from "zod";
import { unpricedChatModel } from "./chat-settings.js";

export const formalize = z.strictObject({
  seeder: unpricedChatModel.prefault({}),
  editor: unpricedChatModel.prefault({}),
  judge: unpricedChatModel.prefault({}),
});
