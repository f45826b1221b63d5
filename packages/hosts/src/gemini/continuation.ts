// Gemini CLI 0.72.0 forgets that a hook has kept a turn going as soon as the model calls a tool, and never knows it of a
// subagent. Without these notes in the data folder, a hook that always says keepGoing would never let the agent stop.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type DecodedEvent, type Payload, shared } from "@hostpack/core";

function noteFile({ session_id }: Payload, topic: string): string | undefined {
  const folder = session_id ? shared.__hostpack?.dataDir() : undefined;
  return folder ? join(folder, ".continuing", encodeURIComponent(`${session_id}-${topic}`)) : undefined;
}

function readNote(payload: Payload, topic: string): string | undefined {
  const file = noteFile(payload, topic);
  return file && existsSync(file) ? readFileSync(file, "utf8") : undefined;
}

function setNote(payload: Payload, topic: string, text: string | undefined): void {
  const file = noteFile(payload, topic);
  if (!file) return;
  if (text !== undefined) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  } else rmSync(file, { force: true });
}

/** Each of the host's entries has its own note, since they run side by side. */
const entry = (): string => basename(process.argv[1] ?? "");

/** All that the agent has said since the user's prompt. It grows while the turn goes on. */
export function saidSoFar({ prompt_response: said }: Payload): string {
  return typeof said === "string" && said !== "[no response text]" ? said : "";
}

const turnOf = (payload: Payload): string => `${payload.prompt ?? ""}\0${saidSoFar(payload)}`;

/** What the agent has said since this hook kept the turn going, if it did. A turn that the user broke off does not count. */
export function saidSinceKeptGoing(payload: Payload): string | undefined {
  const [before, now] = [readNote(payload, entry()), turnOf(payload)];
  return before !== undefined && now.startsWith(before) ? now.slice(before.length) : undefined;
}

/** The host passes a hook's reason for going on off as a prompt of the user. */
export function isOwnReason(payload: Payload): boolean {
  return readNote(payload, "reason") === payload.prompt;
}

export function noteStop({ event, raw, continued }: DecodedEvent, keepGoing: string | undefined): void {
  if (keepGoing === undefined && !continued) return;
  setNote(raw, entry(), keepGoing === undefined ? undefined : turnOf(raw));
  if (event === "Stop") setNote(raw, "reason", keepGoing);
}
