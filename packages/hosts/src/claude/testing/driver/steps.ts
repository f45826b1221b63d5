import type { CallStep, ModelCall, Performance, StepContext, ToolStep } from "@hostpack/host-kit/testing";
import { callIfOffered, DEFAULT_TASK, findPart, isRefusal, pickOne, rawCall } from "@hostpack/host-kit/testing";

export function mcpName(text: string): string {
  return text.replace(/[^\w-]/g, "_");
}

function select(names: string[]): ModelCall {
  return { name: "ToolSearch", input: { query: `select:${names.join(",")}`, max_results: names.length } };
}

/** Claude Code would run a deferred tool without the search, but a model has no schema until it has searched. */
function* call(name: string, input: unknown, context: StepContext): Performance {
  const isUnloaded = (): boolean => context.offered.tools.some((tool) => tool.name === name && !tool.inputSchema);
  if (isUnloaded()) {
    const search = yield select([name]);
    if (isUnloaded()) return { status: "not-offered", reason: `ToolSearch did not load "${name}": ${search.output}` };
  }
  return yield* callIfOffered({ name, input }, context);
}

/** Reads the file only when the host insists, so that hooks see no more calls than they must. */
function* change(name: string, path: string, fields: object, context: StepContext): Performance {
  const input = { file_path: context.resolve(path), ...fields };
  const result = yield* call(name, input, context);
  if (isRefusal(result) || !result?.isError || !/not been read|modified since read/.test(result.output)) return result;
  const read = yield* call("Read", { file_path: input.file_path }, context);
  return isRefusal(read) || read?.isError ? read : yield* call(name, input, context);
}

function* callMcp({ name, server, plugin, input = {} }: ToolStep, context: StepContext): Performance {
  // A server that the user added has no plugin in its name.
  const owner = plugin ? `plugin_${mcpName(plugin)}_` : "(?:plugin_.+_)?";
  const pattern = new RegExp(`^mcp__${owner}${server ? mcpName(server) : ".+"}__${mcpName(name)}$`);
  const tool = pickOne(
    `the tool "${name}"`,
    context.offered.tools.filter((offered) => offered.name.startsWith("mcp__")),
    (offered) => pattern.test(offered.name),
    (offered) => offered.name.startsWith(`mcp__plugin_${mcpName(context.plugin ?? "")}_`),
  );
  return isRefusal(tool) ? tool : yield* call(tool.name, input, context);
}

export function* perform(step: CallStep, context: StepContext): Performance {
  switch (step.kind) {
    case "shell":
      return yield* call("Bash", { command: step.command }, context);
    case "write":
      return yield* change("Write", step.path, { content: step.content }, context);
    case "edit":
      return yield* change("Edit", step.path, { old_string: step.oldText, new_string: step.newText }, context);
    case "read":
      return yield* call("Read", { file_path: context.resolve(step.path) }, context);
    case "search": {
      const input = {
        pattern: step.pattern,
        path: context.resolve(step.path ?? "."),
        glob: step.glob,
        output_mode: "content",
      };
      return yield* call("Grep", input, context);
    }
    case "fetch":
      return yield* call("WebFetch", { url: context.secure(step.url), prompt: "Repeat the page." }, context);
    case "tool":
      return yield* callMcp(step, context);
    case "skill": {
      const skill = findPart("skill", step, context);
      return isRefusal(skill) ? skill : yield* call("Skill", { skill: skill.id, args: step.args }, context);
    }
    case "agent": {
      const agent = step.name ? findPart("agent", { ...step, name: step.name }, context) : { id: "general-purpose" };
      if (isRefusal(agent)) return agent;
      const input = { subagent_type: agent.id, description: "Scripted task", prompt: step.prompt ?? DEFAULT_TASK };
      return yield* call("Agent", input, context);
    }
    case "find-tools": {
      const names = context.offered.tools.filter((tool) => tool.name.startsWith("mcp__") && !tool.inputSchema);
      return names.length > 0 ? yield select(names.map(({ name }) => name)) : undefined;
    }
    case "compact":
      return yield { name: "Bash", input: { command: "echo" }, fillsContext: true };
    case "raw":
      return step.force ? yield rawCall(step) : yield* call(step.name, step.input, context);
  }
}
