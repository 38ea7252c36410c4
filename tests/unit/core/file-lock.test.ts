import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { lockFile, waitForLock } from "../../../src/core/file-lock.js";
import { temporaryFolder } from "../../support/files.js";

it("waits until the holder lets go or the wait is aborted, and says so once", async () => {
  const path = join(temporaryFolder(), "lock");
  const held = lockFile(path, "taken");
  const onWait = vi.fn();
  const waiting = waitForLock(path, undefined, onWait);
  await expect(waitForLock(path, AbortSignal.timeout(600))).rejects.toThrow("aborted");
  held.close();
  const lock = await waiting;
  expect(onWait).toHaveBeenCalledOnce();
  expect(() => lockFile(path, "taken")).toThrow("taken");
  lock.close();
});
