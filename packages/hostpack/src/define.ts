import {
  type AgentDefinition,
  type Body,
  type CommandDefinition,
  declareSettings,
  declareState,
  define,
  type MarketplaceDefinition,
  type McpServer,
  type PluginDefinition,
  type ResourceDefinition,
  type ResultKey,
  type Schema,
  type Scoped,
  type Setting,
  type Settings,
  type SkillDefinition,
  type State,
  type StateDefinition,
  type ToolDefinition,
  type ToolSelector,
  withOrigin,
} from "@hostpack/core";
import type { Blocks } from "@hostpack/hosts";
import type { AnyEventName, HookDefinition } from "./hook-types";

/**
 * What `definePlugin` takes.
 * @example const config: PluginConfig = { name: "lab-kit", description: "One of each part." };
 */
export interface PluginConfig extends Omit<PluginDefinition, "mcpServers">, Blocks<"plugin"> {
  /** Other people's MCP servers, by name. */
  mcpServers?: Readonly<Record<string, McpServer & Blocks<"mcpServer">>>;
}

/**
 * What `defineSkill` returns.
 * @example const skills: Skill[] = [hello];
 */
export interface Skill extends SkillDefinition, Blocks<"skill"> {
  readonly kind: "skill";
}

/**
 * What `defineAgent` returns.
 * @example const agents: Agent[] = [reviewer];
 */
export interface Agent extends AgentDefinition, Blocks<"agent"> {
  readonly kind: "agent";
}

/**
 * What `defineCommand` returns.
 * @example const commands: Command[] = [ship];
 */
export interface Command extends CommandDefinition, Blocks<"command"> {
  readonly kind: "command";
}

/**
 * What `defineRule` returns.
 * @example const rules: Rule[] = [style];
 */
export interface Rule extends Scoped, Blocks<"rule"> {
  readonly kind: "rule";
  /** The instruction. Leave it out to take it from a Markdown file of the same name. */
  body?: Body;
  /** Globs from the project's folder. The rule arrives when the agent first touches such a file. Default: always on. */
  paths?: readonly string[];
  /** For people, in a host that lists its rules. */
  description?: string;
}

/**
 * What `defineTool` returns.
 * @example type StampInput = typeof stamp extends Tool<infer Input> ? Input : never;
 */
export interface Tool<
  Input extends Schema | undefined = Schema | undefined,
  Output extends Schema | undefined = Schema | undefined,
> extends ToolDefinition<Input, Output>,
    Blocks<"tool"> {
  readonly kind: "tool";
}

/**
 * What `defineResource` returns.
 * @example const resources: Resource[] = [guide];
 */
export interface Resource<Uri extends string = string> extends ResourceDefinition<Uri>, Blocks<"resource"> {
  readonly kind: "resource";
}

/**
 * What `defineHook` returns.
 * @example const guard: Hook<"PreToolUse"> = defineHook({ event: "PreToolUse", run: () => ({ deny: "No." }) });
 */
export type Hook<
  Event extends AnyEventName = AnyEventName,
  Tools extends readonly ToolSelector[] = readonly ToolSelector[],
> = HookDefinition<Event, Tools> & { readonly kind: "hook" };

/**
 * The default export of a plugin's `hostpack.config.ts`. The version, author and licence come from `package.json`.
 * @example
 * export default definePlugin({ name: "lab-kit", description: "One of each part.", server: { name: "stamp" } });
 */
export function definePlugin(config: PluginConfig): PluginConfig & { readonly kind: "plugin" } {
  return define("plugin", config);
}

/**
 * The default export of `hostpack.config.ts` at the root of a workspace with several plugins.
 * @example
 * export default defineMarketplace({ name: "team-tools", owner: "Example Org", plugins: ["plugins/*"] });
 */
export function defineMarketplace(
  config: MarketplaceDefinition,
): MarketplaceDefinition & { readonly kind: "marketplace" } {
  return define("marketplace", config);
}

/**
 * The default export of `skills/<name>/skill.ts`: instructions that the model loads when it needs them.
 * @example
 * export default defineSkill({
 *   description: 'Greets the user in the house style. Use when the user says "lab hello".',
 *   body: md`Reply with one line, then call ${stamp}.`,
 * });
 */
export function defineSkill(skill: Omit<Skill, "kind">): Skill {
  return define("skill", skill);
}

/**
 * The default export of `agents/<name>.ts`: a subagent to which the model can hand work.
 * @example
 * export default defineAgent({
 *   description: "Reviews a change. Use before a commit.",
 *   tools: ["read", "search"],
 *   body: "You review code. Name each fault with its file and line.",
 * });
 */
export function defineAgent(agent: Omit<Agent, "kind">): Agent {
  return define("agent", agent);
}

/**
 * The default export of `commands/<name>.ts`: a prompt that the user starts by name.
 * @example
 * export default defineCommand({
 *   description: "Prepares a branch for merging.",
 *   arguments: ["branch"],
 *   body: md`Have ${reviewer} look at ${md.argument("branch")}.`,
 * });
 */
export function defineCommand(command: Omit<Command, "kind">): Command {
  return define("command", command);
}

/**
 * The default export of `rules/<name>.ts`: an instruction that the model gets without having to load it.
 * @example
 * export default defineRule({ paths: ["db/*.sql"], body: md`Check each migration with ${lint}.` });
 */
export function defineRule(rule: Omit<Rule, "kind">): Rule {
  return define("rule", rule);
}

/**
 * The default export of `tools/<name>.ts`: a function that the model calls through the plugin's MCP server.
 * @example
 * export default defineTool({
 *   description: "Returns a lab stamp.",
 *   input: z.object({ label: z.string().default("lab") }),
 *   effect: "read-only",
 *   run: ({ label }) => `${label} ok`,
 * });
 */
export function defineTool<Input extends Schema | undefined = undefined, Output extends Schema | undefined = undefined>(
  tool: ToolDefinition<Input, Output> & Blocks<"tool">,
): Tool<Input, Output> {
  return withOrigin(define("tool", tool));
}

/**
 * The default export of `resources/<name>.ts`: text or bytes that the plugin's MCP server gives out by a URI.
 * @example
 * export default defineResource({
 *   description: "One of the team's runbooks, by its name.",
 *   uri: "runbooks://{name}",
 *   mimeType: "text/markdown",
 *   read: ({ name }) => runbooks.get(name),
 * });
 */
export function defineResource<Uri extends string>(resource: Omit<Resource<Uri>, "kind">): Resource<Uri> {
  return define("resource", resource);
}

/**
 * The default export of `hooks/<name>.ts`: code that the host runs on an event. The event decides which results compile.
 * @example
 * export default defineHook({
 *   event: "PreToolUse",
 *   tools: ["shell"],
 *   run: ({ tool }) => (tool.command.includes("--force") ? { deny: "No forced commands." } : undefined),
 * });
 */
export function defineHook<
  Event extends AnyEventName,
  const Tools extends readonly ToolSelector[] = readonly ToolSelector[],
  const Results extends readonly ResultKey[] = readonly ResultKey[],
>(hook: HookDefinition<Event, Tools, Results>): Hook<Event, Tools> {
  // The type is too large for TypeScript to compare with and without `Results`.
  return withOrigin(define("hook", hook as object)) as Hook<Event, Tools>;
}

/**
 * Declares the values that the plugin's users can set. Put it in a module that hooks and tools import, and read the
 * values inside `run`.
 * @example
 * export const settings = defineSettings({
 *   token: { type: "string", description: "Your API token.", secret: true, required: true },
 *   limit: { type: "number", description: "The most results to return.", default: 10 },
 * });
 */
export function defineSettings<const Descriptors extends Record<string, Setting>>(
  descriptors: Descriptors,
): Settings<Descriptors> {
  return declareSettings(descriptors);
}

/**
 * Declares a JSON value that hooks and tools share. Put it in a module that they import, and use it inside `run`.
 * @example
 * export const edited = defineState<string[]>({ name: "edited", scope: "session", initial: [] });
 */
export function defineState<Value>(definition: StateDefinition<Value>): State<Value> {
  return declareState(definition);
}
