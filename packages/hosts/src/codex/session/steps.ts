import type { Performance, StepContext } from "../../session/host";
import type { OfferedTool, ToolCall } from "../../session/model";
import { toPatch } from "../../session/patch";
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
  unsupported,
} from "../../session/shared";
import type { AgentStep, CallStep, ToolStep } from "../../session/steps";

export function mcpName(text: string): string {
  return text.replace(/\W/g, "_");
}

function search(query: string): ToolCall {
  return { name: "tool_search", input: { query, limit: 1000 } };
}

/** Codex would run a deferred tool without the search, but a model has no schema until it has searched. */
function* discover(query: string, matches: (tool: OfferedTool) => boolean, context: StepContext): Performance {
  if (!context.offered.tools.some(matches) && hasTool("tool_search", context)) yield search(query);
  return undefined;
}

function* shell(cmd: string, context: StepContext, extra: object = {}): Performance {
  // A login shell would take its PATH from this machine's profile.
  const input = { cmd, login: false, yield_time_ms: 30_000, ...extra };
  let result = yield* callIfOffered({ name: "exec_command", input }, context);
  while (result && !isRefusal(result)) {
    const running = /^Process running with session ID (\d+)$/m.exec(result.output.split("\nOutput:")[0] ?? "");
    if (!running) break;
    result = yield { name: "write_stdin", input: { session_id: Number(running[1]), chars: "", yield_time_ms: 30_000 } };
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
  yield* discover(`${mcpName(name)} ${name.replace(/[\W_]/g, " ")}`, matches, context);
  const known = new Map(context.offered.tools.filter(isMcp).map((tool) => [`${tool.namespace}__${tool.name}`, tool]));
  const tool = pickOne(
    `the tool "${name}"`,
    [...known].map(([id, offered]) => ({ ...offered, id })),
    matches,
    (offered) => isIn(serversOf(context.plugin, context), offered),
  );
  return isRefusal(tool) ? tool : yield { name: tool.name, namespace: tool.namespace, input };
}

function* startAgent(step: AgentStep, context: StepContext): Performance {
  if (step.name) {
    return unsupported(
      "Codex loads no agents from a plugin. Load the skill that stands in for it, or leave out `name`.",
    );
  }
  const isSpawn = (tool: OfferedTool): boolean => tool.name === "spawn_agent";
  yield* discover("spawn_agent wait_agent", isSpawn, context);
  const namespace = context.offered.tools.find(isSpawn)?.namespace;
  const input = { message: step.prompt ?? DEFAULT_TASK };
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
      return yield* callIfOffered({ name: "apply_patch", input: toPatch(step, context) }, context);
    // Codex has no tool for reading, searching or loading a skill: its model uses the shell.
    case "read":
      return yield* shell(`cat ${shellQuote(context.resolve(step.path))}`, context);
    case "search":
      return yield* shell(
        `rg -n -e ${shellQuote(step.pattern)} ${shellQuote(context.resolve(step.path ?? "."))}`,
        context,
      );
    case "skill": {
      const skill = findPart("skill", step, context);
      return isRefusal(skill) ? skill : yield* shell(`cat ${shellQuote(skill.path ?? "")}`, context);
    }
    case "fetch":
      return unsupported("Codex has no tool that fetches a page; its web search runs at the model's provider.");
    case "tool":
      return yield* callMcp(step, context);
    case "agent":
      return yield* startAgent(step, context);
    case "find-tools": {
      const query = context.offered.servers.map(({ name }) => name).join(" ");
      return query && hasTool("tool_search", context) ? yield search(query) : undefined;
    }
    case "compact":
      return yield { name: "exec_command", input: { cmd: "echo", login: false }, fillsContext: true };
    case "raw":
      if (step.force) return yield rawCall(step);
      yield* discover(step.name, (tool) => tool.name === step.name, context);
      return yield* callIfOffered(rawCall(step), context);
  }
}
