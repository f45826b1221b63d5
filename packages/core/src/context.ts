import type { Schema, SchemaOutput } from "./authoring/definitions";
import type { TextLike } from "./authoring/text";
import type { HostName } from "./names";

/**
 * Where a hook or tool runs. It has the same shape in every host.
 * @example run: (event, { dataDir, log }) => log("state lives in", dataDir)
 */
export interface Context {
  /** The host that started this code; `"unknown"` in any other MCP client and over HTTP. */
  readonly host: HostName | "unknown";
  /** The user's project. `undefined` where the host does not say; never a guess. */
  readonly projectDir: string | undefined;
  /** The installed plugin's folder. Never write here, or Codex asks the user to approve the hooks again. */
  readonly pluginRoot: string;
  /** A folder that exists, survives updates, and is the same for the plugin's hooks and tools. */
  readonly dataDir: string;
  /** Writes a line to stderr and to the log that `hostpack logs` shows, with the values of secret settings blanked out. */
  log(...values: unknown[]): void;
}

/**
 * One message of a conversation. A `tool` entry is what a tool returned.
 * @example const prompts = (await context.transcript()).filter(({ role }) => role === "user");
 */
export interface TranscriptEntry {
  role: "user" | "assistant" | "tool";
  text: string;
}

/**
 * A hook's context: every host tells a hook the project folder.
 * @example run: (event, context) => ({ context: `The project is in ${context.projectDir}.` })
 */
export interface HookContext extends Context {
  readonly projectDir: string;
  /** Reads the user's conversation so far, oldest first, from the host's own record. */
  transcript(): Promise<TranscriptEntry[]>;
}

/** A schema that can give its JSON Schema while a tool runs, as those of Zod 4.2 and ArkType do. */
export type FormSchema = Schema & { readonly "~standard": { readonly jsonSchema: unknown } };

/** How a tool asks its user. Each throws if the call ends first. */
export interface Questions {
  /**
   * Asks for a yes or no. `"unavailable"` means that nobody can be asked, or that the question was closed unanswered.
   * @example if ((await confirm(`Delete ${name}?`)) !== "yes") throw new ToolError("The user did not confirm.");
   */
  confirm(question: TextLike): Promise<"yes" | "no" | "unavailable">;
  /**
   * Shows a form, from an object of strings, numbers, booleans and choices. `undefined` without an answer.
   * @example const answer = await ask("Which branch?", z.object({ branch: z.string() }));
   */
  ask<Form extends FormSchema>(question: TextLike, schema: Form): Promise<SchemaOutput<Form> | undefined>;
}

/**
 * A resource's context: a tool's, without progress and questions.
 * @example read: (_values, { dataDir }) => readFile(join(dataDir, "notes.md"), "utf8")
 */
export type ResourceContext = Omit<ToolContext, "progress" | keyof Questions>;

/**
 * A tool's context.
 * @example run: async ({ url }, { signal }) => (await fetch(url, { signal })).text()
 */
export interface ToolContext extends Context, Questions {
  /** Aborted when the host cancels the call or goes away. */
  readonly signal: AbortSignal;
  /** Tells the host how far the call has come, if it asked. `done` must rise from one report to the next. */
  progress(done: number, total?: number, message?: string): void;
  /** What the `authorize` function returned for this HTTP request; `undefined` on stdio. */
  readonly auth: unknown;
}
