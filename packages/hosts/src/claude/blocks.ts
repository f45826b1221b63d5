import * as z from "zod/mini";
import { blockSchema, flag, names, number, object, text } from "../block-schema";
import type { Host } from "../host";
import type { ClaudeBlocks } from "./block-types";

const prompted = { name: text, description: text, model: text, effort: z.union([text, number]), background: flag };
const invoked = blockSchema<ClaudeBlocks["skill"]>({
  ...prompted,
  context: z.literal("fork"),
  agent: text,
  "argument-hint": text,
  "allowed-tools": names,
  "disallowed-tools": names,
  paths: names,
  hooks: object,
});
const dependency = z.strictObject({ name: text, version: z.optional(text), marketplace: z.optional(text) });

export const CLAUDE_BLOCKS: Host["blocks"] = {
  plugin: blockSchema<ClaudeBlocks["plugin"]>({
    dependencies: z.array(z.union([text, dependency])),
    engines: z.record(text, text),
    defaultEnabled: flag,
    documentationUrl: text,
    supportUrl: text,
    privacyPolicyUrl: text,
    termsOfServiceUrl: text,
    metadata: object,
  }),
  skill: invoked,
  command: invoked,
  agent: blockSchema<ClaudeBlocks["agent"]>({
    ...prompted,
    tools: names,
    disallowedTools: names,
    maxTurns: number,
    skills: names,
    memory: text,
    isolation: text,
    color: text,
  }),
  hook: blockSchema<ClaudeBlocks["hook"]>({ if: text, async: flag, statusMessage: text, matcher: text }),
  tool: blockSchema<ClaudeBlocks["tool"]>({ alwaysLoad: flag }),
  mcpServer: blockSchema<ClaudeBlocks["mcpServer"]>({ alwaysLoad: flag, timeout: number, oauth: object }),
};
