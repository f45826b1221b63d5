import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type {
  FieldReaders,
  HookCodec,
  HookFacts,
  JsonObject,
  Payload,
  ServerHost,
  ToolCall,
  TranscriptEntry,
} from "@hostpack/core";
import {
  absolutePaths,
  decodeEvent,
  describeCall,
  editedFile,
  kindOf,
  mcpCall,
  optionalText,
  patchChanges,
  patchPaths,
  replaceChange,
  requiredText,
  searchCall,
  unlessEmpty,
  unreadable,
  withHome,
  writeChange,
} from "@hostpack/host-kit/runtime";
import { CALLER_KEY, CALLERS_VARIABLE, PROJECT_VARIABLE, UNNAMED_CALLER } from "./layout";
import { OPENCODE_TOOLS, OWN_UNDERSCORED } from "./tool-names";

// The entry module writes the payloads, in Claude Code's form, with OpenCode's own tools and its `major_version`.

type PathReading = ((path: string) => string) | undefined;

/** 2.2.5 takes a leading `~` for the home folder, and 1.19.5 for a folder's name. */
function pathReading(payload: Payload): PathReading {
  return payload.major_version === 1 ? undefined : withHome;
}

function isPatch(name: string): boolean {
  return name.endsWith("patch");
}

function toolCall(facts: HookFacts, name: string, input: Payload, cwd: string, asHostReads: PathReading): ToolCall {
  const kind = kindOf(OPENCODE_TOOLS, name);
  if (kind === "edit" || kind === "read") {
    const named = isPatch(name) ? patchPaths(requiredText(input, "patchText")) : [input.filePath, input.path];
    return { kind, name, input, paths: absolutePaths(cwd, named, asHostReads) };
  }
  if (kind === "search")
    return {
      ...searchCall(name, input, cwd, [input.path], asHostReads),
      glob: optionalText(input.include) || undefined,
    };
  if (kind === "skill") return { kind, name, input, skill: optionalText(input.id ?? input.name) };
  if (kind === "agent") {
    const agent = optionalText(input.agent ?? input.subagent_type);
    return { kind, name, input, agent, prompt: optionalText(input.prompt) };
  }
  const mcp = kind || OWN_UNDERSCORED.test(name) ? undefined : mcpCall(facts, name, input, /^(.+?)_(.+)/s);
  return mcp ?? describeCall(kind, name, input);
}

export const codec: HookCodec = {
  host: "opencode",
  // Each name that a matcher selects has its kind here.
  knows: () => true,
  projectDir: (environment) => environment[PROJECT_VARIABLE],
  dataDir: () => undefined,

  decode: (facts, payload) => decodeEvent(facts, payload, (...call) => toolCall(...call, pathReading(payload))),

  encode(_event, { raw: _, rewrite, context, message, ...decisions }, decoded) {
    const input = rewrite && { ...(decoded?.tool?.input as JsonObject), ...rewrite };
    return unlessEmpty({ ...decisions, rewrite: input, context: context || undefined, message: message || undefined });
  },
};

export const changes: FieldReaders["changes"] = (event) => {
  const { name, input } = event.tool;
  if (isPatch(name)) return patchChanges(event, requiredText(input, "patchText"), pathReading(event.raw));
  const path = editedFile(event);
  // With nothing to replace, `edit` writes the whole file.
  if (name === "write" || input.oldString === "") return [writeChange(event, path, input.content ?? input.newString)];
  return [replaceChange(path, [[input.oldString, input.newString]])];
};

/** OpenCode keeps sessions in a database, so the entry module asks it, for the events whose hooks want that. */
export const transcript: FieldReaders["transcript"] = ({ raw }) =>
  Array.isArray(raw.transcript) ? (raw.transcript as TranscriptEntry[]) : unreadable("transcript");

export const server: ServerHost = {
  host: "opencode",
  client: "opencode",
  // See entry/callers.ts.
  caller({ [CALLERS_VARIABLE]: folder }, meta) {
    const named = optionalText(meta[CALLER_KEY]) || undefined;
    const note = folder && join(folder, basename(named ?? UNNAMED_CALLER));
    return { sessionId: note && existsSync(note) ? readFileSync(note, "utf8") : named };
  },
  projectDir: (environment) => environment[PROJECT_VARIABLE],
  dataDir: () => undefined,
};
