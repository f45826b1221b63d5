import type { CallStep, OfferedTool, Performance, StepContext, ToolStep } from "@hostpack/host-kit/testing";
import {
  callIfOffered,
  DEFAULT_TASK,
  findPart,
  isRefusal,
  pickOne,
  rawCall,
  serversOf,
  unsupportedStep,
} from "@hostpack/host-kit/testing";
import { facts } from "../../facts";
import { PAUSE } from "./wire";

function* callMcp({ name, server, plugin, input = {} }: ToolStep, context: StepContext): Performance {
  const isOn = (tool: OfferedTool, servers: string[] = []): boolean =>
    servers.some((each) => tool.name === facts.mcpToolName("", each, name));
  const wanted = server ? [server] : serversOf(plugin, context);
  const own = serversOf(context.plugin, context);
  const tool = pickOne(
    `the tool "${name}"`,
    context.offered.tools.filter((each) => each.name.startsWith("mcp_")),
    (each) => (wanted ? isOn(each, wanted) : isOn(each, own) || each.name.endsWith(`_${name}`)),
    (each) => isOn(each, own),
  );
  return isRefusal(tool) ? tool : yield { name: tool.name, input };
}

export function* perform(step: CallStep, context: StepContext): Performance {
  const call = (name: string, input: unknown): Performance => callIfOffered({ name, input }, context);
  const { resolve } = context;
  switch (step.kind) {
    case "shell":
      return yield* call("run_shell_command", { command: step.command });
    case "write":
      return yield* call("write_file", { file_path: resolve(step.path), content: step.content });
    case "edit": {
      const change = { old_string: step.oldText, new_string: step.newText, instruction: "Replace the text." };
      return yield* call("replace", { file_path: resolve(step.path), ...change });
    }
    case "read":
      return yield* call("read_file", { file_path: resolve(step.path) });
    case "search":
      return yield* call("grep_search", {
        pattern: step.pattern,
        dir_path: resolve(step.path ?? "."),
        include_pattern: step.glob,
      });
    case "fetch":
      return unsupportedStep("Gemini CLI refuses to fetch from this machine, and tests stay off the network.");
    case "tool":
      return yield* callMcp(step, context);
    case "skill": {
      const skill = findPart("skill", step, context);
      return isRefusal(skill) ? skill : yield* call("activate_skill", { name: skill.id });
    }
    case "agent": {
      const agent = step.name ? findPart("agent", { ...step, name: step.name }, context) : { id: "generalist" };
      if (isRefusal(agent)) return agent;
      // The number tells two runs of one agent apart.
      const prompt = step.prompt ?? `${DEFAULT_TASK} (${context.events.length})`;
      return yield* call("invoke_agent", { agent_name: agent.id, prompt });
    }
    case "find-tools":
      return undefined;
    case "compact":
      return yield { name: PAUSE, input: {}, fillsContext: true };
    case "raw":
      return step.force ? yield rawCall(step) : yield* call(step.name, step.input);
    default:
      return unsupportedStep("The driver for Gemini CLI has no such step.");
  }
}
