/** The seeder, the editor and the judge. Each takes what it leaves unset from the one before. */
import { type ChatSettings, unpricedChatModel } from "../config/chat-settings.js";
import type { FormalizeSettings } from "../config/formalize-settings.js";
import { InputError } from "../core/errors.js";
import { type ChatModels, openChatModels } from "../llm/chat-model.js";

const ROLES = ["seeder", "editor", "judge"] as const;
type Role = (typeof ROLES)[number];

export type Models = ChatModels<Role>;

/** A model's name and a key belong to their server, so another address inherits neither. */
function inherit(earlier: ChatSettings, own: Partial<ChatSettings>): ChatSettings {
  const given = Object.fromEntries(Object.entries(own).filter(([, value]) => value !== undefined));
  const isElsewhere = own.url !== undefined && own.url !== earlier.url;
  const { keyVariable } = unpricedChatModel.parse({});
  return { ...earlier, ...(isElsewhere ? { model: undefined, keyVariable } : {}), ...given };
}

export function modelSettings(settings: FormalizeSettings): Record<Role, ChatSettings> {
  const editor = inherit(settings.seeder, settings.editor);
  const all = { seeder: settings.seeder, editor, judge: inherit(editor, settings.judge) };
  const unset = ROLES.find((role) => all[role].url === undefined || all[role].model === undefined);
  if (unset) throw new InputError(`set formalize.${unset}.url and formalize.${unset}.model`);
  return all;
}

export function openModels(settings: FormalizeSettings, signal?: AbortSignal): Promise<Models> {
  return openChatModels("formalize", modelSettings(settings), "tokens", signal);
}
