import {
  type CallStep,
  callIfOffered,
  DEFAULT_TASK,
  findPart,
  hasTool,
  isRefusal,
  type OfferedTool,
  type Performance,
  pickOne,
  rawCall,
  type StepContext,
  serversOf,
  type ToolStep,
  toPatch,
} from "@hostpack/host-kit/testing";
import { facts } from "../facts";

/** What a version calls its tools and their fields. */
export interface Words {
  shell: string;
  patch: string;
  agentTool: string;
  agentField: string;
  skillField: string;
  pathField: string;
}

export const WORDS: Record<1 | 2, Words> = {
  1: {
    ...{ shell: "bash", patch: "apply_patch", agentTool: "task" },
    ...{ agentField: "subagent_type", skillField: "name", pathField: "filePath" },
  },
  2: {
    shell: "shell",
    patch: "patch",
    agentTool: "subagent",
    agentField: "agent",
    skillField: "id",
    pathField: "path",
  },
};

function* callMcp({ name, server, plugin, input = {} }: ToolStep, context: StepContext): Performance {
  const isOn = (tool: OfferedTool, servers: string[] | undefined): boolean =>
    !!servers?.some((each) => tool.name === facts.mcpToolName("", each, name));
  const wanted = server ? [server] : serversOf(plugin, context);
  const own = serversOf(context.plugin, context);
  const tool = pickOne(
    `the tool "${name}"`,
    context.offered.tools.filter((each) => each.name.includes("_")),
    (each) => (wanted?.length ? isOn(each, wanted) : each.name.endsWith(facts.mcpToolName("", "", name))),
    (each) => isOn(each, own),
  );
  return isRefusal(tool) ? tool : yield { name: tool.name, input };
}

export function* perform(words: Words, step: CallStep, context: StepContext): Performance {
  const call = (name: string, input: unknown): Performance => callIfOffered({ name, input }, context);
  const at = (path: string): object => ({ [words.pathField]: context.resolve(path) });
  // OpenAI's models get this tool in place of the other two.
  if ((step.kind === "write" || step.kind === "edit") && hasTool(words.patch, context))
    return yield* call(words.patch, { patchText: toPatch(step, context) });
  switch (step.kind) {
    case "shell":
      return yield* call(words.shell, { command: step.command });
    case "write":
      return yield* call("write", { ...at(step.path), content: step.content });
    case "edit":
      return yield* call("edit", { ...at(step.path), oldString: step.oldText, newString: step.newText });
    case "read":
      return yield* call("read", at(step.path));
    case "search":
      return yield* call("grep", {
        pattern: step.pattern,
        path: context.resolve(step.path ?? "."),
        include: step.glob,
      });
    case "fetch":
      return yield* call("webfetch", { url: step.url, format: "text" });
    case "tool":
      return yield* callMcp(step, context);
    case "skill": {
      const skill = findPart("skill", step, context);
      return isRefusal(skill) ? skill : yield* call("skill", { [words.skillField]: skill.id });
    }
    case "agent": {
      const agent = step.name ? findPart("agent", { ...step, name: step.name }, context) : { id: "general" };
      if (isRefusal(agent)) return agent;
      const prompt = step.prompt ?? DEFAULT_TASK;
      return yield* call(words.agentTool, { [words.agentField]: agent.id, description: "Task", prompt });
    }
    case "compact":
      return yield { name: "glob", input: { pattern: "no-such-file" }, fillsContext: true };
    case "raw":
      return step.force ? yield rawCall(step) : yield* call(step.name, step.input);
    default:
      return undefined;
  }
}
