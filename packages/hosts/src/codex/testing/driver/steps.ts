import type {
  AgentStep,
  CallResult,
  CallStep,
  ModelCall,
  OfferedTool,
  Performance,
  StepContext,
  ToolStep,
} from "@hostpack/host-kit/testing";
import {
  callIfOffered,
  DEFAULT_TASK,
  findPart,
  hasTool,
  isRefusal,
  pickOne,
  rawCall,
  serversOf,
  shellQuote,
  toPatch,
  unsupportedStep,
} from "@hostpack/host-kit/testing";
import { isCodeMode, LIST_TOOLS, scriptedCall, scriptedShell } from "./code-mode";

function mcpName(text: string): string {
  return text.replace(/\W/g, "_");
}

function search(names: string[], context: StepContext): ModelCall | undefined {
  if (isCodeMode(context)) return LIST_TOOLS;
  // The index holds a name's words, and sometimes the whole name.
  const query = names.flatMap((name) => [name, name.replace(/[\W_]+/g, " ")]).join(" ");
  return hasTool("tool_search", context) ? { name: "tool_search", input: { query, limit: 1000 } } : undefined;
}

/** Codex would run a deferred tool without the search, but a model has no schema until it has searched. */
function* discover(names: string[], matches: (tool: OfferedTool) => boolean, context: StepContext): Performance {
  const call = context.offered.tools.some(matches) ? undefined : search(names, context);
  return call && (yield call);
}

function* shell(cmd: string, context: StepContext, extra: object = {}): Performance {
  // A login shell would take its PATH from this machine's profile.
  const input = { cmd, login: false, yield_time_ms: 30_000, ...extra };
  if (isCodeMode(context)) return yield scriptedShell(input);
  let result = yield* callIfOffered({ name: "exec_command", input }, context);
  while (result && !isRefusal(result)) {
    const [head = "", ...rest] = result.output.split("\nOutput:\n");
    const running = /^Process running with session ID (\d+)$/m.exec(head);
    if (!running) break;
    const poll = { session_id: Number(running[1]), chars: "", yield_time_ms: 30_000 };
    const more: CallResult = yield { name: "write_stdin", input: poll };
    result = { ...more, output: more.output.replace("\nOutput:\n", (mark) => mark + rest.join(mark)) };
  }
  return result;
}

function* callMcp({ name, server, plugin, input = {} }: ToolStep, context: StepContext): Performance {
  const isIn = (servers: string[] | undefined, tool: OfferedTool): boolean =>
    servers?.some((candidate) => tool.namespace === `mcp__${mcpName(candidate)}`) ?? false;
  const isMcp = (tool: OfferedTool): boolean => tool.namespace?.startsWith("mcp__") ?? false;
  const servers = server ? [server] : plugin ? (serversOf(plugin, context) ?? []) : undefined;
  const matches = (tool: OfferedTool): boolean =>
    isMcp(tool) && tool.name === mcpName(name) && (!servers || isIn(servers, tool));
  yield* discover([mcpName(name)], matches, context);
  // The index drops common words such as "where", so a tool of that name is found only through its server.
  const serverNames = context.offered.servers.map((each) => each.name);
  if (!isCodeMode(context) && serverNames.length) yield* discover(serverNames, matches, context);
  const known = new Map(context.offered.tools.filter(isMcp).map((tool) => [`${tool.namespace}__${tool.name}`, tool]));
  const tool = pickOne(
    `the tool "${name}"`,
    [...known].map(([id, offered]) => ({ ...offered, id })),
    matches,
    (offered) => isIn(serversOf(context.plugin, context), offered),
  );
  if (isRefusal(tool)) return tool;
  return yield isCodeMode(context)
    ? scriptedCall(tool.id, input)
    : { name: tool.name, namespace: tool.namespace, input };
}

function* startAgent(step: AgentStep, context: StepContext): Performance {
  if (step.name) {
    return unsupportedStep(
      "Codex loads no agents from a plugin. Load the skill that stands in for it, or leave out `name`.",
    );
  }
  const isSpawn = (tool: OfferedTool): boolean => tool.name === "spawn_agent";
  yield* discover(["spawn_agent", "wait_agent"], isSpawn, context);
  const namespace = context.offered.tools.find(isSpawn)?.namespace;
  const input = { message: step.prompt ?? DEFAULT_TASK };
  if (namespace === "collaboration") {
    const task = { ...input, task_name: `task_${Math.random().toString(36).slice(2)}`, fork_turns: "none" };
    const started = yield { name: "spawn_agent", namespace, input: task };
    if (!started.output.startsWith('{"task_name"')) return started;
    return yield { name: "wait_agent", namespace, input: { timeout_ms: 600_000 } };
  }
  const spawned = yield* callIfOffered({ name: "spawn_agent", namespace, input }, context);
  const id = spawned && !isRefusal(spawned) ? /"agent_id":"([^"]+)"/.exec(spawned.output)?.[1] : undefined;
  return id ? yield { name: "wait_agent", namespace, input: { targets: [id], timeout_ms: 600_000 } } : spawned;
}

export function* perform(step: CallStep, context: StepContext): Performance {
  switch (step.kind) {
    case "shell": {
      // Codex asks about a command only when the model wants to leave the sandbox.
      const escalation = { sandbox_permissions: "require_escalated", justification: "The script runs this command." };
      return yield* shell(step.command, context, context.permissions === "ask" ? escalation : {});
    }
    case "write":
    case "edit":
      if (isCodeMode(context)) return yield scriptedCall("apply_patch", toPatch(step, context));
      return yield* callIfOffered({ name: "apply_patch", input: toPatch(step, context) }, context);
    // Codex has no tool for reading, searching or loading a skill: its model uses the shell.
    case "read":
      return yield* shell(`cat ${shellQuote(context.resolve(step.path))}`, context);
    case "search": {
      const glob = step.glob ? `-g ${shellQuote(step.glob)} ` : "";
      const place = shellQuote(context.resolve(step.path ?? "."));
      return yield* shell(`rg -n ${glob}-e ${shellQuote(step.pattern)} ${place}`, context);
    }
    case "skill": {
      const skill = findPart("skill", step, context);
      return isRefusal(skill) ? skill : yield* shell(`cat ${shellQuote(skill.path ?? "")}`, context);
    }
    case "fetch":
      return unsupportedStep("Codex has no tool that fetches a page; its web search runs at the model's provider.");
    case "tool":
      return yield* callMcp(step, context);
    case "agent":
      return yield* startAgent(step, context);
    case "find-tools": {
      const names = context.offered.servers.map(({ name }) => name);
      const call = names.length > 0 ? search(names, context) : undefined;
      return call && (yield call);
    }
    case "compact":
      return yield { name: "exec_command", input: { cmd: "echo", login: false }, fillsContext: true };
    case "raw":
      if (step.force) return yield rawCall(step);
      yield* discover([step.name], (tool) => tool.name === step.name, context);
      return yield* callIfOffered(rawCall(step), context);
  }
}
