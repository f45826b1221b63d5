import { type Caller, runAt, type ToolContext } from "@hostpack/core";
import { describeError } from "../process/describe-error";
import { describeIssues, type Validator } from "./issues";
import { contentResult, errorResult, structuredResult, type ToolResult } from "./results";

interface LoadedTool {
  input?: Validator;
  output?: Validator;
  run(input: unknown, context: ToolContext): unknown;
}

/** What the tools' bundle exports as `tools`: each tool's module, evaluated at its first call. */
export type ToolLoaders = Record<string, () => Promise<{ default: LoadedTool }>>;

export interface ToolCaller {
  loadTools(): ToolLoaders | Promise<ToolLoaders>;
  /** Tools whose output is sent as `{ result }`. */
  wrappedOutputs: readonly string[];
  /** Hears of each failure that the tool did not mean to give. */
  onFailure?(name: string, failure: string): void;
}

/** Makes the function that both transports call. Whatever goes wrong comes back as an `isError` result. */
export function createToolCaller({
  loadTools,
  wrappedOutputs,
  onFailure,
}: ToolCaller): (
  name: string,
  input: unknown,
  context: ToolContext,
  call?: { readonly over: boolean },
  caller?: Caller,
) => Promise<ToolResult> {
  const loaded = new Map<string, Promise<LoadedTool>>();
  const load = async (name: string): Promise<LoadedTool> => {
    const loader = (await loadTools())[name];
    if (!loader) throw new Error("its code is missing from the box");
    return (await loader()).default;
  };

  return async (name, input, context, call, caller) => {
    try {
      if (!loaded.has(name)) loaded.set(name, load(name));
      const tool = (await loaded.get(name)) as LoadedTool;
      const checked = tool.input ? await tool.input["~standard"].validate(input) : { value: {} };
      if (checked.issues) return errorResult(`Wrong arguments for ${name}. ${describeIssues(checked.issues)}`);
      // Loading takes time, and a call that was cancelled meanwhile must have no effect.
      if (call?.over) return errorResult("The call was cancelled.");
      const returned = await runAt({ context, caller }, () => tool.run(checked.value, context));
      RICH_RESULTS: if (tool.output) {
        const output = await tool.output["~standard"].validate(returned);
        if (output.issues)
          throw new Error(`its result does not match its output schema. ${describeIssues(output.issues)}`);
        return structuredResult(output.value, wrappedOutputs.includes(name));
      }
      return contentResult(returned);
    } catch (thrown) {
      if (thrown instanceof Error && thrown.name === "ToolError") return errorResult(describeError(thrown));
      const failure = `The tool ${name} failed: ${describeError(thrown)}`;
      if (!call?.over) onFailure?.(name, failure);
      return errorResult(failure);
    }
  };
}
