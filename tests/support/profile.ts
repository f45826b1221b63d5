import type * as z from "zod";
import type { EventName, JsonObject, ToolKind } from "../../packages/core/src/index";
import type { HostSandbox, SessionOptions, Step } from "../../packages/testing/src/index";

export type ByKind<T> = Partial<Record<ToolKind, T>>;

/** The calls with which the grid reaches each kind of tool, beyond those that every host has. */
export interface GridCalls {
  /** Where the host lets it, the result holds `ORIGINAL-<kind>`. */
  working: ByKind<Step>;
  failing: ByKind<Step>;
  /** Each makes the working call produce `REWRITTEN-<kind>`. */
  rewrites: ByKind<JsonObject>;
  /** In place of the working calls that the host would run without asking for permission. */
  prompting?: ByKind<Step>;
  /** Settings that make it ask about the others. */
  askingConfig?: JsonObject;
  /** For a host that refuses a call before a hook can allow it: settings with which it asks only about an edit of this file. */
  askingOnlyAbout?(file: string): JsonObject;
  /** Arguments without which it would not even offer the tools that it has to ask about. */
  askingArgs?: string[];
  /** What makes it fire PreCompact, where a full context does not. */
  compacting?: Step;
}

/**
 * What shared tests have to know about a host, and its adapter does not say. It is written from what the host was seen
 * to do, so it also checks the adapter. Each host's is in `tests/hosts/<name>/profile.ts`.
 */
export interface HostProfile {
  /** What it accepts from a hook. */
  accepted(event: EventName): z.ZodType;
  /** The reason for which it stops a call, given an accepted answer to PreToolUse. */
  denial(answer): string | undefined;
  /** What a hook with no opinion prints. Default: nothing. */
  noOpinion?: string;
  /** How a text names a tool of the plugin `kit`, where that is not the name that a hook is told. */
  toolInText?(tool: string): string;
  /** The variables that tell a hook its folders. */
  hookEnvironment(folders: { data: string; project: string }): Record<string, string>;
  /** `site` serves `/page`, and breaks off at `/broken`. */
  grid(site: string): GridCalls;

  /** Its usual model, then those to which it offers other tools. */
  models: { model: string; showsToolsAsCode?: boolean }[];
  /** A model, arguments and settings of its own, and what the model receives with them. */
  ownOptions: Pick<SessionOptions, "model" | "args" | "config"> & { received: RegExp };
  /** The calls with which its model loads a skill and runs a command. */
  modelCalls: { skill(offered): object; shell(command: string): object };
  /** For each box that it reads: how a server tells users to set `region`, and whether it gets their variables. */
  boxes: Record<string, { howToSet: string; withholdsVariables?: boolean }>;
  /** How a user sets the plugin `kit`. Default: `settings.json` in its data folder. */
  storeSettings?(sandbox: HostSandbox, json: string): Promise<unknown>;
  /** Records a yes to its question about trusting the project, in a host that has no flag for that. */
  trustProject?(sandbox: HostSandbox): void;
  /** The arguments that add the server `kit` with the token in `KIT_TOKEN`, and those that let a session call it. */
  remoteServer(url: string): { add: string[]; allow?: string[] };

  /** What one of its commands says when it has given up waiting, as on a busy machine. Its page tells users to repeat it. */
  tryAgain?: RegExp;

  /** The steps that its driver cannot play. */
  lacks?: ("fetch" | "invoke" | "named agent" | "subagents")[];
  /** Default: a skill is listed with its description. */
  skillListing?: RegExp;
  /** The key of a tool's schema in its requests. Default: `parameters`. */
  schemaKey?: string;
  /** Without a terminal, a hook's message goes to stderr and not into its events. */
  printsMessages?: boolean;
  /** A file that the source and the box have alike then keeps the line ends that git gave it there. */
  clonesDefaultBranchFirst?: boolean;
  defersTools?: boolean;
  dropsServerInstructions?: boolean;
  listsUserOnlySkills?: boolean;
  silentOnBrokenSkills?: boolean;
  deniesWhenHookCrashes?: boolean;
  /** Whether the commands that a skill names work from any folder, and not only from the skill's. */
  runsSkillCommandsAnywhere?: boolean;
}
