// Compiled by types.test.ts against the published declarations. Each @ts-expect-error fails the test if its line compiles.
import {
  content,
  defineAgent,
  defineHook,
  definePlugin,
  defineSettings,
  defineSkill,
  defineTool,
  md,
  ref,
} from "hostpack";
import type { ClaudeEvent } from "hostpack/claude";
import { expectTypeOf } from "vitest";
import { z } from "zod";
import * as mini from "zod/mini";
import { z as z3 } from "zod3";
import notes from "./notes.md";

const about = { description: "Does it.", effect: "read-only" } as const;

const stamp = defineTool({
  ...about,
  input: z.object({ label: z.string().default("lab"), count: z.number().optional() }),
  run(input, context) {
    expectTypeOf(input).toEqualTypeOf<{ label: string; count?: number | undefined }>();
    expectTypeOf(context.projectDir).toEqualTypeOf<string | undefined>();
    return content(input.label, { type: "image", data: new Uint8Array(), mimeType: "image/png" });
  },
});
defineTool({ ...about, input: z3.object({ a: z3.number() }), run: ({ a }) => a.toFixed() });
defineTool({ ...about, input: mini.object({ a: mini.number() }), run: async ({ a }) => md`${a}` });
defineTool({
  ...about,
  output: z.object({ lamps: z.array(z.object({ state: z.enum(["on", "off"]), at: z.tuple([z.literal(1)]) })) }),
  run: async () => ({ lamps: [{ state: "on", at: [1] }] }),
});
defineTool({ ...about, output: z.object({ state: z.enum(["on", "off"]) }), run: () => ({ state: "on" }) });
// @ts-expect-error the enum has no such value
defineTool({ ...about, output: z.object({ state: z.enum(["on", "off"]) }), run: () => ({ state: "" }) });
// @ts-expect-error the result is unlike `output`
defineTool({ ...about, output: z.object({ count: z.number() }), run: () => ({ count: "3" }) });
// @ts-expect-error an object needs an `output`
defineTool({ ...about, run: () => ({ count: 3 }) });
// @ts-expect-error `effect` is required
defineTool({ description: "d", run: () => "" });
// @ts-expect-error the input has no such field
defineTool({ ...about, input: z.object({ a: z.string() }), run: ({ b }) => b });

const guard = defineHook({
  event: "PreToolUse",
  tools: ["shell", "edit"],
  run({ tool }, context) {
    expectTypeOf(tool.kind).toEqualTypeOf<"shell" | "edit">();
    expectTypeOf(context.projectDir).toEqualTypeOf<string>();
    if (tool.kind === "shell") return { deny: tool.command, context: md`Try ${stamp}.` };
    // @ts-expect-error an edit has no command
    tool.command;
    if (tool.paths.length) return { ask: "Sure?" };
  },
});
defineHook({ event: "PreToolUse", results: ["deny", "context"], run: async () => ({ deny: "No.", context: "Why." }) });
defineHook({ event: "PreToolUse", results: ["allow"], run: async () => ({ allow: true }) });
// @ts-expect-error allow is not among its results
defineHook({ event: "PreToolUse", results: ["deny"], run: () => ({ allow: true }) });
// @ts-expect-error nor is context
defineHook({ event: "PreToolUse", results: ["deny"], run: () => ({ deny: "No.", context: "Why." }) });
// @ts-expect-error Stop takes no deny
defineHook({ event: "Stop", results: ["deny"], run() {} });
defineHook({ event: "PreToolUse", tools: [stamp, { server: "github" }], run: ({ tool }) => ({ deny: tool.server }) });
defineHook({ event: "PreToolUse", run: async () => ({ allow: true }) });
defineHook({ event: "PostToolUse", onError: "deny", run: ({ output }) => ({ replaceOutput: output }) });
defineHook({
  event: "Stop",
  repeat: true,
  run: ({ continued }) => (continued ? undefined : { keepGoing: "Test it." }),
});
defineHook({ event: "SubagentStart", run: ({ agent }) => ({ context: agent.type }) });
defineHook({ event: "SessionEnd", async run() {} });
defineHook({
  event: "PostToolUse",
  tools: ["edit"],
  background: true,
  async run({ tool }, context) {
    expectTypeOf(tool.changes.at(0)?.added).toEqualTypeOf<string | undefined>();
    expectTypeOf((await context.transcript()).at(0)?.role).toEqualTypeOf<"user" | "assistant" | "tool" | undefined>();
  },
});
// @ts-expect-error a background hook has no result
defineHook({ event: "PreToolUse", background: true, run: () => ({ deny: "No." }) });
// @ts-expect-error nor has an async one
defineHook({ event: "Stop", background: true, run: async () => ({ message: "Hi." }) });
// @ts-expect-error nor is it a guard
defineHook({ event: "PreToolUse", background: true, onError: "deny", run() {} });
// @ts-expect-error only an edit has changes
defineHook({ event: "PreToolUse", tools: ["read"], run: ({ tool }) => void tool.changes });
defineHook({ event: "Stop", hosts: ["claude"], command: "true" });
defineHook({
  event: "Notification",
  hosts: ["claude"],
  run: (event) => void expectTypeOf(event).toEqualTypeOf<ClaudeEvent<"Notification">>(),
});
// @ts-expect-error SessionStart has nothing to deny
defineHook({ event: "SessionStart", run: () => ({ deny: "No." }) });
// @ts-expect-error not even beside a result that it takes
defineHook({ event: "SessionStart", run: async () => ({ context: "Hi.", deny: "No." }) });
// @ts-expect-error one decision at most
defineHook({ event: "PreToolUse", run: () => ({ deny: "No.", allow: true }) });
// @ts-expect-error a misspelt result
defineHook({ event: "PreToolUse", run: () => ({ denied: "No." }) });
// @ts-expect-error Stop takes no context
defineHook({ event: "Stop", run: () => ({ context: "Hi." }) });
// @ts-expect-error Stop has no tools
defineHook({ event: "Stop", tools: ["shell"], run() {} });
// @ts-expect-error an event of Claude Code's own must be scoped to it
defineHook({ event: "Notification", run() {} });
// @ts-expect-error a command must be scoped
defineHook({ event: "Stop", command: "true" });

defineSkill({
  description: "d",
  body: ({ box }) => md`${box} ${stamp} ${ref.bin("b")} ${notes}`,
  claude: { model: "haiku" },
});
// @ts-expect-error a hook has no name that a model could use
defineSkill({ description: "d", body: md`${guard}` });
// @ts-expect-error a key of another host's block
defineAgent({ description: "d", body: "b", codex: { maxTurns: 3 } });
// @ts-expect-error no such host
defineAgent({ description: "d", body: "b", hosts: ["cursor"] });
// @ts-expect-error a server is local or remote
definePlugin({ name: "p", description: "d", mcpServers: { a: { command: "x", url: "https://example.com" } } });

const settings = defineSettings({
  token: { type: "string", description: "d", secret: true, required: true },
  mode: { type: "string", description: "d", options: ["fast", "safe"], default: "safe" },
  limit: { type: "number", description: "d" },
  tags: { type: "list", description: "d", default: [] },
});
expectTypeOf(settings).toEqualTypeOf<{
  readonly token: string;
  readonly mode: "fast" | "safe";
  readonly limit: number | undefined;
  readonly tags: readonly string[];
}>();
// @ts-expect-error a secret's default would ship in the box
defineSettings({ token: { type: "string", description: "d", secret: true, default: "x" } });
