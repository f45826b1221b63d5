import type { HostFacts } from "@hostpack/host-kit";
import { option } from "@hostpack/host-kit";
import type { CodexBlocks } from "./block-types";

const { flag, number, object, text, texts } = option;
const approvalMode = option.oneOf("approve", "writes", "prompt");
const listed = option.block<CodexBlocks["skill"]>({
  name: text,
  description: text,
  interface: option.block<NonNullable<CodexBlocks["skill"]["interface"]>>({
    display_name: text,
    short_description: text,
    default_prompt: text,
    brand_color: text,
    icon_small: text,
    icon_large: text,
  }),
  dependencies: object,
});

export const CODEX_BLOCKS: NonNullable<HostFacts["blocks"]> = {
  plugin: option.block<CodexBlocks["plugin"]>({
    interface: option.block<NonNullable<CodexBlocks["plugin"]["interface"]>>({
      displayName: text,
      shortDescription: text,
      longDescription: text,
      developerName: text,
      category: text,
      capabilities: texts,
      websiteURL: text,
      privacyPolicyURL: text,
      termsOfServiceURL: text,
      defaultPrompt: texts,
      brandColor: text,
      composerIcon: text,
      logo: text,
      logoDark: text,
      screenshots: texts,
    }),
  }),
  skill: listed,
  agent: listed,
  command: listed,
  hook: option.block<CodexBlocks["hook"]>({
    async: flag,
    statusMessage: text,
    additionalContextLimit: option.wholeNumber,
    matcher: text,
  }),
  tool: option.block<CodexBlocks["tool"]>({ approval_mode: approvalMode }),
  mcpServer: option.block<CodexBlocks["mcpServer"]>({
    default_tools_approval_mode: approvalMode,
    required: flag,
    startup_timeout_sec: number,
    tool_timeout_sec: number,
  }),
};
