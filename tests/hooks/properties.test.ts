import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DECISIONS, EVENT_RESULTS, type EventName, type HookReply, type HostName } from "../../packages/core/src/index";
import { decide } from "../../packages/runtime/src/hook/decide";
import * as extras from "../../packages/runtime/src/hook/extras";
import { codecs } from "../support/codecs";
import { HOST_NAMES, profileOf } from "../support/hosts";
import { denialIn } from "./host-rules";

function answer(host: HostName, event: EventName, input: string, run: (event: never) => unknown): HookReply {
  const facts = {
    plugin: "p",
    toRoot: "..",
    event,
    results: EVENT_RESULTS[event],
    hooks: [{ hook: "h", timeoutSeconds: 60, onFailure: event === "PreToolUse" ? ("deny" as const) : undefined }],
  };
  const running = { ...facts, root: "/", host, dataDir: () => "/" };
  const replies: HookReply[] = [];
  const codec = { ...codecs[host], startsInPluginRoot: false };
  decide(
    { codec, facts, running, extras: () => extras, load: () => ({ default: { run } }) as never },
    { readInput: () => input, done: (reply) => replies.push(reply) },
  );
  expect(replies).toHaveLength(1);
  return replies[0] as HookReply;
}

const SHELL = { cwd: "/project", tool_name: "Bash", tool_input: { command: "ls" }, prompt: "go" };
const halfPairs = fc.constantFrom("\ud800", "a\udfffb", "", " ", "\n");
const text = fc.oneof(fc.string({ unit: "binary" }), halfPairs);
const toolName = fc.constantFrom(
  "Bash",
  "Edit",
  "Write",
  "Read",
  "apply_patch",
  "Grep",
  "Agent",
  "Skill",
  "mcp__a__b",
  "a-b",
  "constructor",
  "",
);
const toolInput = fc.dictionary(
  fc.constantFrom("command", "path", "file_path", "pattern"),
  fc.oneof(text, fc.jsonValue()),
);
const payload = fc.oneof(
  fc.constant(JSON.stringify(SHELL)),
  fc
    .record({
      cwd: fc.constant("/p"),
      tool_name: toolName,
      tool_input: fc.oneof(toolInput, fc.jsonValue()),
      tool_response: fc.jsonValue(),
    })
    .map((each) => JSON.stringify(each)),
  fc.json(),
  fc.string({ unit: "binary" }),
);
const keys = fc.constantFrom(...DECISIONS, "context", "message", "denied", "raw");
const returned = fc.oneof(
  fc.dictionary(keys, fc.oneof(text, fc.constant(true), toolInput), { maxKeys: 2 }),
  fc.jsonValue(),
  fc.constant(undefined),
);
const settings = { seed: 3, numRuns: 1000 };

describe.each(HOST_NAMES)("%s", (host) => {
  test("whatever comes in and whatever the hook returns, the host accepts the answer", () => {
    const events = fc.constantFrom(...(Object.keys(EVENT_RESULTS) as EventName[]));
    fc.assert(
      fc.property(events, payload, returned, (event, input, result) => {
        const { stdout, exitCode } = answer(host, event, input, () => result);
        if (stdout) profileOf(host).accepted(event).parse(JSON.parse(stdout));
        expect(exitCode === 0 || denialIn(host, stdout) !== undefined).toBe(true);
      }),
      settings,
    );
  });

  test("a guard that denies everything denies for any input", () => {
    fc.assert(
      fc.property(payload, text, (input, reason) => {
        expect(denialIn(host, answer(host, "PreToolUse", input, () => ({ deny: reason })).stdout)).toBeDefined();
      }),
      settings,
    );
  });

  test("a guard that throws anything denies", () => {
    fc.assert(
      fc.property(fc.anything({ withNullPrototype: true, withBigInt: true, withObjectString: true }), (thrown) => {
        const { stdout } = answer(host, "PreToolUse", JSON.stringify(SHELL), () => {
          throw thrown;
        });
        expect(denialIn(host, stdout)).toContain("The hook h of p failed");
      }),
      settings,
    );
  });

  test("only a valid result that holds no denial lets a call through, and only allow skips the prompt", () => {
    fc.assert(
      fc.property(returned, (result) => {
        const { stdout } = answer(host, "PreToolUse", JSON.stringify(SHELL), () => result);
        const names = Object.keys(Object(result));
        const isPlain =
          result === undefined || result === null || (typeof result === "object" && !Array.isArray(result));
        const harmless =
          isPlain && names.every((name) => ["ask", "allow", "rewrite", "context", "message"].includes(name));
        if (!harmless) expect(denialIn(host, stdout)).toBeDefined();
        if (stdout.includes('"permissionDecision":"allow"') && !stdout.includes("updatedInput"))
          expect(Object(result).allow).toBe(true);
      }),
      settings,
    );
  });
});
