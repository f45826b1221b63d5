import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import type { Caller, Place, StateDefinition } from "@hostpack/core";

const DAY_MS = 86_400_000;
const SESSION_DAYS = 30;

function hashOf(text: string): string {
  const { createHash } = require("node:crypto") as typeof import("node:crypto");
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}

function fileNameOf(id: string): string {
  return /^[\w-]{1,100}$/.test(id) ? id : hashOf(id);
}

function removeOlder(folder: string, days: number): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    try {
      const entry = join(folder, name);
      if (Date.now() - statSync(entry).mtimeMs > days * DAY_MS) rmSync(entry, { recursive: true });
    } catch {
      // Another process was first, or the next session will try again.
    }
  }
}

function callFile(context: Place["context"], callId: string): string {
  return join(context.dataDir, "state", "calls", fileNameOf(callId));
}

/** Leaves the session's id for the tool that is about to get this call. */
export function noteCall(context: Place["context"], { callId, sessionId }: Required<Caller>): void {
  const file = callFile(context, callId);
  mkdirSync(dirname(file), { recursive: true });
  removeOlder(dirname(file), 1);
  writeFileSync(file, sessionId);
}

function sessionOf({ context, caller }: Place): string | undefined {
  const noted = caller?.callId && callFile(context, caller.callId);
  return caller?.sessionId || (noted && existsSync(noted) ? readFileSync(noted, "utf8") : undefined);
}

function projectOf({ context: { projectDir } }: Place): string | undefined {
  return projectDir && hashOf(realpathSync.native(projectDir));
}

export function stateFile({ name, scope }: StateDefinition<unknown>, place: Place): string {
  const owner = scope === "session" ? sessionOf(place) : scope === "project" && projectOf(place);
  if (scope !== "user" && !owner)
    throw new Error(`The state ${name} belongs to a ${scope}, and the host did not say which ${scope} this is.`);
  const folder = owner ? fileNameOf(owner) : "";
  return join(place.context.dataDir, "state", scope, folder, `${name}.json`);
}

/** Before a session's first update, clears away the sessions that have had none for a long time. */
export function clearOldSessions(file: string): void {
  if (!existsSync(dirname(file))) removeOlder(dirname(dirname(file)), SESSION_DAYS);
}
