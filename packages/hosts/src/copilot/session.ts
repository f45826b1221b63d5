import { existsSync, readdirSync, readFileSync } from "node:fs";
import type { DecodedEvent } from "@hostpack/core";
import { waitFor } from "@hostpack/host-kit/runtime";

/** 1.0.102 saves a session's events about 100 ms after the latest. This allows for a busy machine. */
export const SAVE_PATIENCE_MS = 3000;

/** It has a folder for each of the user's sessions, and none for a subagent's. */
export function sessionsFolder(): string {
  return `${process.env.COPILOT_PLUGIN_DATA?.replace(/^(.*)[\\/]plugin-data[\\/].*/s, "$1")}/session-state`;
}

function sessionWith(folder: string, agent: string): string | undefined {
  const holds = (id: string, isWanted: (path: string) => boolean): boolean => {
    try {
      return isWanted(`${folder}/${id}`);
    } catch {
      return false;
    }
  };
  const open = readdirSync(folder).filter((id) =>
    holds(id, (path) => readdirSync(path).some((name) => name.startsWith("inuse."))),
  );
  if (open.length < 2) return open[0];
  return waitFor(SAVE_PATIENCE_MS, () =>
    open.find((id) => holds(id, (path) => readFileSync(`${path}/events.jsonl`).includes(`"agentId":"${agent}"`))),
  );
}

/**
 * 1.0.102 gives a subagent a session id of its own, and names only its parent. Where that is a subagent too, the user's
 * session is the open one that has it among its events, which is looked up only for a hook that asks.
 */
export function useUsersSession(event: DecodedEvent, parent: string): void {
  let found: string | undefined;
  const get = (): string => {
    const folder = sessionsFolder();
    found ??= (existsSync(folder) && !existsSync(`${folder}/${parent}`) && sessionWith(folder, parent)) || parent;
    return found;
  };
  Object.defineProperty(event, "sessionId", { get });
}
