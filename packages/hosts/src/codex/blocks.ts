import * as z from "zod/mini";
import { blockSchema, flag, number, object, text, texts } from "../block-schema";
import type { Host } from "../host";
import type { CodexBlocks } from "./block-types";

const approvalMode = z.enum(["approve", "writes", "prompt"]);
const listed = blockSchema<CodexBlocks["skill"]>({
  name: text,
  description: text,
  interface: blockSchema<NonNullable<CodexBlocks["skill"]["interface"]>>({
    display_name: text,
    short_description: text,
    default_prompt: text,
    brand_color: text,
    icon_small: text,
    icon_large: text,
  }),
  dependencies: object,
});

export const CODEX_BLOCKS: Host["blocks"] = {
  plugin: blockSchema<CodexBlocks["plugin"]>({
    interface: blockSchema<NonNullable<CodexBlocks["plugin"]["interface"]>>({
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
  hook: blockSchema<CodexBlocks["hook"]>({
    async: flag,
    statusMessage: text,
    additionalContextLimit: z.int(),
    matcher: text,
  }),
  tool: blockSchema<CodexBlocks["tool"]>({ approval_mode: approvalMode }),
  mcpServer: blockSchema<CodexBlocks["mcpServer"]>({
    default_tools_approval_mode: approvalMode,
    required: flag,
    startup_timeout_sec: number,
    tool_timeout_sec: number,
  }),
};
