import type {
  CallStep,
  NeutralCall,
  OfferedTool,
  Performance,
  StepContext,
  ToolStep,
} from "@hostpack/host-kit/testing";
import {
  callIfOffered,
  findPart,
  isRefusal,
  pickOne,
  rawCall,
  serversOf,
  unsupportedStep,
} from "@hostpack/host-kit/testing";
import { facts } from "../facts";
import { spell } from "./simulator";

function* callMcp({ name, server, plugin, input = {} }: ToolStep, context: StepContext): Performance {
  const isOn = (tool: OfferedTool, servers: string[] = []): boolean =>
    servers.some((each) => tool.name === facts.mcpToolName("", each, name));
  const wanted = server ? [server] : serversOf(plugin, context);
  const own = serversOf(context.plugin, context);
  const tool = pickOne(
    `the tool "${name}"`,
    context.offered.tools.filter((each) => each.name.startsWith("mcp__")),
    (each) => (wanted ? isOn(each, wanted) : isOn(each, own) || each.name.endsWith(`__${name.replace(/\W/g, "_")}`)),
    (each) => isOn(each, own),
  );
  return isRefusal(tool) ? tool : yield { name: tool.name, input };
}

export function* perform(step: CallStep, context: StepContext): Performance {
  const call = (neutral: NeutralCall): Performance => {
    const [name, input] = spell(neutral);
    return callIfOffered({ name, input }, context);
  };
  const { resolve } = context;
  switch (step.kind) {
    case "shell":
      return yield* call({ kind: "shell", command: step.command });
    case "write":
      return yield* call({ kind: "edit", path: resolve(step.path), content: step.content });
    case "edit":
      return yield* call({ kind: "edit", path: resolve(step.path), oldText: step.oldText, content: step.newText });
    case "read":
      return yield* call({ kind: "read", path: resolve(step.path) });
    case "search":
      return yield* call({ kind: "search", pattern: step.pattern, path: resolve(step.path ?? "."), glob: step.glob });
    case "tool":
      return yield* callMcp(step, context);
    case "skill": {
      const skill = findPart("skill", step, context);
      return isRefusal(skill) ? skill : yield* call({ kind: "read", path: skill.path ?? "" });
    }
    case "fetch":
      return unsupportedStep("Pi has no web tool.");
    case "agent":
      return unsupportedStep("Pi has no subagents. A plugin's agent is a skill there.");
    case "find-tools":
      return undefined;
    case "compact":
      return yield { name: "bash", input: { command: "echo" }, fillsContext: true };
    case "raw":
      return step.force ? yield rawCall(step) : yield* callIfOffered({ name: step.name, input: step.input }, context);
  }
}
