import { emulated, unsupported } from "@hostpack/core";
import * as z from "zod/mini";
import { blockSchema, text, texts } from "../block-schema";
import type { Host } from "../host";
import type { CopilotBlocks } from "./block-types";
import { copilotCli } from "./cli";
import { COPILOT_HOOK_SUPPORT } from "./hook-support";
import { COPILOT_TOOLS } from "./tool-names";

const spell = (name: string): string => name.replace(/[^\w-]/g, "-");
const name = z
  .string()
  .check(z.regex(/^[a-z\d][\w.-]*$/i, "it names a file, so it has only letters, digits, _, . and -"));
const described = blockSchema<CopilotBlocks["skill"]>({ name, description: text });

/** Copilot CLI 1.0.102. */
export const copilot: Host = {
  name: "copilot",
  title: copilotCli.title,
  box: "agent-plugins",
  blocks: {
    skill: described,
    command: described,
    agent: blockSchema<CopilotBlocks["agent"]>({ name, description: text, model: text, tools: texts }),
  },
  hookSupport: COPILOT_HOOK_SUPPORT,
  ownEvents: [],
  toolPatterns: { ...COPILOT_TOOLS, mcp: [".+-.+"] },
  residentSupport: () => emulated("it runs as a process, since a hook cannot call a server there"),
  mcpToolName: (_plugin, server, tool) => spell(`${server}-${tool}`),
  mcpPattern: (server, tool) => `${spell(server)}-${tool ? spell(tool) : ".+"}`,
  maxToolNameLength: 64,
  projectDirSupport: unsupported("it does not tell a server the project's folder"),
};
