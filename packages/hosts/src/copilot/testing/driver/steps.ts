import type { CallStep, HostEvent, ModelCall, Performance, StepContext, ToolStep } from "@hostpack/host-kit/testing";
import {
  callIfOffered,
  DEFAULT_TASK,
  eventsOf,
  findPart,
  hasTool,
  isRefusal,
  pickOne,
  rawCall,
  toPatch,
  unsupportedStep,
} from "@hostpack/host-kit/testing";

interface LoadedServer {
  name: string;
  status: string;
  sourcePlugin?: string;
  error?: string;
}

/** A server whose tools Copilot has cached is still pending when the list is printed, so later changes count too. */
export function loadedServers(events: readonly HostEvent[]): LoadedServer[] | undefined {
  const lists = eventsOf<{ data: { servers: LoadedServer[] } }>(events, "session.mcp_servers_loaded");
  const changes = eventsOf<{ data: { serverName: string; status: string } }>(
    events,
    "session.mcp_server_status_changed",
  );
  return lists.at(-1)?.data.servers.map((server) => {
    const change = changes.findLast(({ data }) => data.serverName === server.name && data.status !== "pending");
    return server.status === "pending" && change ? { ...server, status: change.data.status } : server;
  });
}

function mcpName(server: string, tool: string): string {
  return `${server}-${tool}`.replace(/[^\w-]/g, "-").slice(0, 64);
}

function* callMcp({ name, server, plugin, input = {} }: ToolStep, context: StepContext): Performance {
  const servers = loadedServers(context.events) ?? [];
  const isOf = (toolName: string, owner: string | undefined): boolean =>
    servers.some(
      (loaded) =>
        toolName === mcpName(loaded.name, name) &&
        (!server || loaded.name === server) &&
        (!owner || loaded.sourcePlugin === owner),
    );
  const tool = pickOne(
    `the tool "${name}"`,
    context.offered.tools.filter((offered) => offered.name.includes("-")),
    (offered) => isOf(offered.name, plugin),
    (offered) => isOf(offered.name, context.plugin),
  );
  return isRefusal(tool) ? tool : yield { name: tool.name, input };
}

export function* perform(step: CallStep, context: StepContext): Performance {
  const call = (name: string, input: unknown): Performance => callIfOffered({ name, input }, context);
  // The model's name decides between `create`, `edit` and `grep`, and `apply_patch` and `rg`.
  const patches = hasTool("apply_patch", context);
  switch (step.kind) {
    case "shell": {
      const input = { command: step.command, description: "Scripted command", initial_wait: 600 };
      return yield* call(hasTool("powershell", context) ? "powershell" : "bash", input);
    }
    case "write":
      if (patches) return yield* call("apply_patch", toPatch(step, context));
      return yield* call("create", { path: context.resolve(step.path), file_text: step.content });
    case "edit":
      if (patches) return yield* call("apply_patch", toPatch(step, context));
      return yield* call("edit", { path: context.resolve(step.path), old_str: step.oldText, new_str: step.newText });
    case "read":
      return yield* call("view", { path: context.resolve(step.path) });
    case "search": {
      const input = {
        pattern: step.pattern,
        paths: context.resolve(step.path ?? "."),
        glob: step.glob,
        output_mode: "content",
      };
      return yield* call(hasTool("rg", context) ? "rg" : "grep", input);
    }
    case "fetch":
      return unsupportedStep("Copilot CLI has no web tool in offline mode, which is what keeps it from any account.");
    case "tool":
      return yield* callMcp(step, context);
    case "skill": {
      const skill = findPart("skill", step, context);
      return isRefusal(skill) ? skill : yield* call("skill", { skill: skill.id });
    }
    case "agent": {
      const agent = step.name ? findPart("agent", { ...step, name: step.name }, context) : { id: "general-purpose" };
      if (isRefusal(agent)) return agent;
      const task = { name: "scripted", description: "Scripted task", prompt: step.prompt ?? DEFAULT_TASK };
      return yield* call("task", { ...task, agent_type: agent.id, mode: "sync" });
    }
    case "find-tools":
      return undefined;
    case "compact": {
      const before = context.compactions();
      const pause = (command: string): ModelCall => ({
        name: "bash",
        input: { command, description: "Scripted pause" },
      });
      yield { ...pause("echo"), fillsContext: true };
      // Copilot compacts in the background, and takes up the summary with a later request.
      for (let tries = 0; tries < 10 && context.compactions() === before; tries++) yield pause("sleep 0.2");
      return yield pause("sleep 0.2");
    }
    case "raw":
      return step.force ? yield rawCall(step) : yield* call(step.name, step.input);
  }
}
