import { existsSync } from "node:fs";
import { resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { HookCodec, HookFacts, JsonObject, Payload, ServerHost, ToolCall } from "@hostpack/core";
import {
  absolutePaths,
  decodeEvent,
  describeCall,
  kindOf,
  mcpCall,
  optionalText,
  searchCall,
  unlessEmpty,
  withHome,
} from "@hostpack/host-kit/runtime";
import { SESSION_VARIABLE } from "./layout";
import { PI_TOOLS } from "./tool-names";

export { changes, transcript } from "./fields";

// The extension writes the payloads, in the fields that `decodeEvent` reads, and gets back the hooks' own result.

/** A hook gets a path as the model typed it. This is what 1.10.0 then makes of it. */
function asPiReads(given: string): string {
  const path = given.replace(/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, " ").replace(/^@/, "");
  const [, drive, rest = ""] = (sep === "\\" && /^\/(?:mnt\/|cygdrive\/)?([a-z])(?:\/([^\\]*))?$/i.exec(path)) || [];
  if (drive) return `${drive}:/${rest}`;
  if (path.startsWith("file://")) return fileURLToPath(path);
  return sep === "/" && path.startsWith("~\\") ? path : withHome(path);
}

/** For a file that is missing, 1.10.0 reads one that is spelt as macOS would spell it. */
function fileToRead(cwd: string, given: string): string {
  const path = resolve(cwd, asPiReads(given));
  const curly = path.replaceAll("'", "\u2019");
  const screenshot = path.replace(/ (AM|PM)\./gi, "\u202f$1.");
  return [path, screenshot, path.normalize("NFD"), curly, curly.normalize("NFD")].find(existsSync) ?? path;
}

function toolCall(facts: HookFacts, name: string, input: Payload, cwd: string): ToolCall {
  const kind = kindOf(PI_TOOLS, name);
  if (kind === "search") return searchCall(name, input, cwd, [input.path], asPiReads);
  if (kind === "edit") return { kind, name, input, paths: absolutePaths(cwd, [input.path], asPiReads) };
  if (kind === "read")
    return { kind, name, input, paths: absolutePaths(cwd, [input.path], (path) => fileToRead(cwd, path)) };
  // A long name is cut, and may have lost the mark between its server and its tool.
  return mcpCall(facts, name, input, /^mcp__(.+?)(?:__(.+))?$/s) ?? describeCall(kind, name, input);
}

export const codec: HookCodec = {
  host: "pi",
  // A session keeps its folder, so the event's `cwd` is the project.
  projectDir: () => undefined,
  dataDir: () => undefined,
  decode: (facts, payload) => decodeEvent(facts, payload, toolCall),
  encode: (_event, { rewrite, raw: _raw, ...result }, decoded) =>
    unlessEmpty({ ...result, rewrite: rewrite && { ...(decoded?.tool?.input as JsonObject), ...rewrite } }),
};

export const server: ServerHost = {
  host: "pi",
  client: "pi",
  // In the test kit one server stands for several sessions, so there each call names its own.
  caller: (environment, meta) => ({ sessionId: optionalText(meta.sessionId) ?? environment[SESSION_VARIABLE] }),
  // 1.10.0 starts a server in the session's folder.
  projectDir: () => process.cwd(),
  dataDir: () => undefined,
};
