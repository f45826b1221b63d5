import type { BoxName, HostName, PartKind, Support, Tool, ToolKind } from "@hostpack/core";
import type { ZodMiniObject } from "zod/mini";
import type { HookSupportTable } from "./hook-support";

export type BlockKind = PartKind | "plugin" | "mcpServer";

/** What is true of a host whichever box it reads. */
export interface Host {
  name: HostName;
  title: string;
  /** The box that its catalogue points to. */
  box: BoxName;
  /** The options of its block on each kind of definition. A kind that is absent takes an empty block. */
  blocks: Partial<Record<BlockKind, ZodMiniObject>>;

  hookSupport: HookSupportTable;
  /** Events that no other host has. */
  ownEvents: readonly string[];
  /** For a hook's matcher: regular expressions for the whole names of its tools. */
  toolPatterns: Record<Exclude<ToolKind, "other">, readonly string[]>;
  residentSupport(event: string): Support;

  /** The name under which it offers a tool of one of the plugin's servers. */
  mcpToolName(plugin: string, server: string, tool: string): string;
  /** A regular expression for the names of a server's tools, whoever configured that server. */
  mcpPattern(server: string, tool?: string): string;
  maxToolNameLength: number;
  /** Why it would drop or damage this tool. */
  toolProblems?(tool: Tool): { support: Support; option: string }[];
  /** Whether it tells a tool the project's folder. */
  projectDirSupport: Support;
}
