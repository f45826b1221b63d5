import type { HostFacts } from "@hostpack/host-kit";
import { option } from "@hostpack/host-kit";
import type { ClaudeBlocks } from "./block-types";

const { flag, names, number, object, text } = option;

const prompted = { name: text, description: text, model: text, effort: option.either(text, number), background: flag };
const invoked = option.block<ClaudeBlocks["skill"]>({
  ...prompted,
  context: option.oneOf("fork"),
  agent: text,
  "argument-hint": text,
  "allowed-tools": names,
  "disallowed-tools": names,
  paths: names,
  hooks: object,
});
const dependency = option.block({ name: text, version: text, marketplace: text }, ["name"]);

export const CLAUDE_BLOCKS: NonNullable<HostFacts["blocks"]> = {
  plugin: option.block<ClaudeBlocks["plugin"]>({
    dependencies: option.listOf(option.either(text, dependency)),
    engines: option.mapOf(text),
    defaultEnabled: flag,
    documentationUrl: text,
    supportUrl: text,
    privacyPolicyUrl: text,
    termsOfServiceUrl: text,
    metadata: object,
  }),
  skill: invoked,
  command: invoked,
  agent: option.block<ClaudeBlocks["agent"]>({
    ...prompted,
    tools: names,
    disallowedTools: names,
    maxTurns: number,
    skills: names,
    memory: text,
    isolation: text,
    color: text,
  }),
  hook: option.block<ClaudeBlocks["hook"]>({
    if: text,
    async: flag,
    statusMessage: text,
    matcher: text,
    asyncRewake: flag,
    rewakeMessage: text,
    rewakeSummary: text,
    shell: option.oneOf("bash", "powershell"),
  }),
  tool: option.block<ClaudeBlocks["tool"]>({ alwaysLoad: flag }),
  mcpServer: option.block<ClaudeBlocks["mcpServer"]>({ alwaysLoad: flag, timeout: number, oauth: object }),
};
