import type { ModelCall, OfferedTool, StepContext } from "@hostpack/host-kit/testing";
import { hasTool } from "@hostpack/host-kit/testing";

/** Most of Codex's models get one JavaScript tool, `exec`, and call the others from a script. */
export function isCodeMode(context: StepContext): boolean {
  return hasTool("exec", context) && !hasTool("exec_command", context);
}

function script(source: string): ModelCall {
  return { name: "exec", input: `// @exec: {"yield_time_ms": 600000}\n${source}` };
}

export function scriptedCall(name: string, input: unknown): ModelCall {
  return script(`text(await tools[${JSON.stringify(name)}](${JSON.stringify(input)}));`);
}

export function scriptedShell(input: object): ModelCall {
  return script(
    [
      `let result = await tools.exec_command(${JSON.stringify(input)});`,
      "let output = result.output;",
      "while (result.session_id) {",
      '  result = await tools.write_stdin({ session_id: result.session_id, chars: "", yield_time_ms: 30000 });',
      "  output += result.output;",
      "}",
      'text("Exit code: " + result.exit_code + "\\n" + output);',
    ].join("\n"),
  );
}

export const LIST_TOOLS = script(
  'for (const tool of ALL_TOOLS) if (tool.name.startsWith("mcp__")) text("TOOL " + JSON.stringify(tool));',
);

/** Reads what `LIST_TOOLS` printed. A tool's schema is a TypeScript signature in its description. */
export function listedTools(output: string): OfferedTool[] {
  return [...output.matchAll(/^TOOL \{"name":"(mcp__\w+?)__(\w+)","description":("(?:[^"\\]|\\.)*")\}$/gm)].map(
    ([, namespace, name = "", description = ""]) => ({
      name,
      namespace,
      deferred: true,
      description: JSON.parse(description) as string,
    }),
  );
}
