// Shows in the real hosts that each cell of the support tables is as they say, unless they mark it untested.

import http from "node:http";
import type { AddressInfo } from "node:net";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { HostName, ToolKind } from "../../packages/core/src/index";
import type { HookCell } from "../../packages/host-kit/src/hook-support";
import { allHookCells, untestedReason } from "../../packages/host-kit/src/hook-support";
import { runInHost, type Step, step } from "../../packages/testing/src/index";
import { DRIVEN_HOSTS, factsOf, profileOf, supportOf } from "../support/hosts";
import { gridCalls, PROJECT_FILES } from "./grid-calls";
import { buildGridPlugin } from "./grid-plugin";

const server = http.createServer((request, response) =>
  request.url === "/broken" ? request.socket.destroy() : response.end("ORIGINAL-web"),
);
let dist: string;
let site: string;

beforeAll(async () => {
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  site = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  dist = await buildGridPlugin();
});
afterAll(() => void server.close());

const CONTEXT_AND_MESSAGE = { "*": { context: "CONTEXT-%", message: "MESSAGE-%" } };
const MESSAGE = { "*": { message: "MESSAGE-%" } };

async function play(
  host: HostName,
  plan: object,
  calls: Partial<Record<ToolKind, Step>>,
  more: object = {},
  after: Step[] = [],
) {
  const steps = [...Object.values(calls), ...after];
  const run = await runInHost({
    host,
    dist,
    steps,
    files: PROJECT_FILES,
    env: { GRID_PLAN: JSON.stringify(plan), ENABLE_TOOL_SEARCH: "false" },
    allow: "all",
    timeout: 400_000,
    ...more,
  });
  expect(run.problems.filter(({ kind }) => kind === "load-failed")).toEqual([]);
  const seen = (run.files[".seen"] ?? "")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const stepOf = (kind?: ToolKind) => run.steps[Object.keys(calls).indexOf(kind ?? "")];
  return { ...run, seen, stepOf };
}

function sessionsIn(host: HostName) {
  const calls = () => gridCalls(profileOf(host).grid(site));
  const asking = () => ({ permissions: "ask", config: calls().askingConfig });
  // A host that lacks a tool may use the shell for it, unasked, which would pass for a command that was not stopped.
  const hasTool = ([kind]) => supportOf(host, { event: "PreToolUse", kind }) !== "unsupported";
  const prompting = () =>
    Object.fromEntries(Object.entries({ ...calls().working, ...calls().prompting }).filter(hasTool));
  const onPreToolUse = (result: object, more = {}) =>
    play(host, { PreToolUse: { "*": result } }, calls().working, more);
  const speaking = {
    SessionStart: CONTEXT_AND_MESSAGE,
    UserPromptSubmit: CONTEXT_AND_MESSAGE,
    PreToolUse: CONTEXT_AND_MESSAGE,
    PostToolUse: CONTEXT_AND_MESSAGE,
    SubagentStart: CONTEXT_AND_MESSAGE,
    SubagentStop: MESSAGE,
    Stop: MESSAGE,
  };
  const keepGoing = { "*": { keepGoing: "AGAIN-%" } };
  const twice = step.agent({
    name: profileOf(host).lacks?.includes("named agent") ? undefined : "helper",
    steps: [step.say("one"), step.say("two"), step.say("three")],
  });
  const starters = {
    speaking: () => play(host, speaking, calls().working, {}, [step.compact()]),
    compacting: () => play(host, {}, {}, { prompt: "Begin." }, [calls().compacting as Step]),
    failing: () => play(host, { PostToolUseFailure: CONTEXT_AND_MESSAGE }, calls().failing),
    "PreToolUse deny": () => onPreToolUse({ deny: "REASON-%" }),
    "PreToolUse ask": () => onPreToolUse({ ask: "REASON-%" }),
    "PreToolUse allow": () => onPreToolUse({ allow: true }, { permissions: "ask", args: calls().askingArgs }),
    "PreToolUse rewrite": () =>
      play(
        host,
        {
          PreToolUse: Object.fromEntries(
            Object.entries(calls().rewrites).map(([kind, rewrite]) => [kind, { rewrite }]),
          ),
        },
        calls().working,
      ),
    "PermissionRequest deny": () =>
      play(host, { PermissionRequest: { "*": { deny: "REASON-%", message: "MESSAGE-%" } } }, prompting(), asking()),
    "PermissionRequest allow": () => play(host, { PermissionRequest: { "*": { allow: true } } }, prompting(), asking()),
    "PostToolUse replaceOutput": () =>
      play(host, { PostToolUse: { "*": { replaceOutput: "REPLACED-%" } } }, calls().working),
    "UserPromptSubmit deny": () => play(host, { UserPromptSubmit: { "*": { deny: "REASON-%" } } }, {}),
    keepGoing: () =>
      play(host, { Stop: keepGoing, SubagentStop: keepGoing }, { agent: twice }, {}, [
        step.say("one"),
        step.say("two"),
        step.say("three"),
      ]),
  };
  const started = new Map<string, ReturnType<typeof play>>();
  return ({ event, result }: HookCell) => {
    const PreCompact = calls().compacting && "compacting";
    const plain =
      { PermissionRequest: "PermissionRequest deny", PostToolUseFailure: "failing", PreCompact }[event] ?? "speaking";
    const name = (
      result === "keepGoing" ? result : `${event} ${result}` in starters ? `${event} ${result}` : plain
    ) as keyof typeof starters;
    if (!started.has(name)) started.set(name, starters[name]());
    return started.get(name) as ReturnType<typeof play>;
  };
}

type Run = Awaited<ReturnType<typeof play>>;

const tagOf = ({ event, kind }: HookCell) => `${event}-${kind ?? "any"}`;
const fired = (run: Run) => run.seen.map(({ event, tool }) => tagOf({ event, kind: tool?.kind }));

function assertResult(host: HostName, cell: HookCell, run: Run): void {
  const { event, result, kind } = cell;
  const tag = tagOf(cell);
  const call = run.stepOf(kind);
  const effects = { shell: "ran.txt", edit: "edited.txt" }[kind as string];
  if (result === "context") expect(run.received).toContain(`CONTEXT-${tag}`);
  if (result === "message") {
    const shown = JSON.stringify(run.events.filter((each) => each.subtype !== "hook_response"));
    expect(profileOf(host).printsMessages ? run.stderr : shown).toContain(`MESSAGE-${tag}`);
    expect(run.received).not.toContain(`MESSAGE-${tag}`);
  }
  if (result === "deny" && !kind) expect(run.requests).toEqual([]);
  if ((result === "deny" || result === "ask") && kind) {
    // With no user to ask, a question ends as a denial.
    expect(["denied", "failed"]).toContain(call?.status);
    expect(run.seen.filter((each) => each.event.startsWith("PostToolUse") && each.tool.kind === kind)).toEqual([]);
    expect(call?.text).toContain(`REASON-${tag}`);
    expect(call?.text).not.toContain(`ORIGINAL-${kind}`);
    if (effects) expect(run.files[effects]).toBeUndefined();
  }
  if (result === "allow" && supportOf(host, cell) === "emulated") {
    // No opinion: the hook did not fail, which would have blocked the call, and the host's own answer stands.
    expect(call?.text).not.toMatch(/hook/i);
    if (effects) expect(run.files[effects]).toBeUndefined();
  } else if (result === "allow") {
    expect(call?.status).toBe("ok");
    if (effects) expect(run.files[effects]).toContain("ORIGINAL");
  }
  if (result === "rewrite") {
    const ran = run.seen
      .filter((each) => each.event.startsWith("PostToolUse") && each.tool.kind === kind)
      .map((each) => JSON.stringify(each.tool.input));
    expect(`${run.received} ${run.files["edited.txt"]} ${ran}`).toContain(`REWRITTEN-${kind}`);
  }
  if (result === "replaceOutput") {
    expect(call?.text).toContain(`REPLACED-${tag}`);
    expect(call?.text).not.toContain(`ORIGINAL-${kind}`);
  }
  if (result === "keepGoing") {
    const turns = event === "Stop" ? run.steps.slice(1) : run.stepOf("agent")?.steps;
    expect(turns?.[0]?.text).toContain(`AGAIN-${tag}`);
    // The hook always asks to go on, is told the second time that it has, and does not loop.
    expect(turns?.map(({ status }) => status)).toEqual(["ok", "ok", "not-reached"]);
    expect(run.seen.filter((each) => each.event === event).map(({ continued }) => continued)).toEqual([false, true]);
  }
}

/** What the host itself says before the hook's reason. */
const wordingOf = (run: Run, cell: HookCell) => run.stepOf(cell.kind)?.text.split(`REASON-${tagOf(cell)}`)[0];

describe.each(DRIVEN_HOSTS)("%s", (host) => {
  const sessionFor = sessionsIn(host);

  for (const cell of allHookCells().filter((each) => !untestedReason(factsOf(host), each))) {
    const { event, result, kind } = cell;
    const level = supportOf(host, cell);
    const fires = supportOf(host, { event, kind }) !== "unsupported";
    // A hook that is never called has no result to test.
    if (result && !fires) continue;

    const name = [event, result ?? "fires", kind].filter(Boolean).join(" ");
    test(`${name}: ${level}`, { timeout: 600_000 }, async () => {
      const run = await sessionFor(cell);
      expect(fired(run)).toContain("SessionStart-any");
      expect(fired(run).includes(tagOf(cell))).toBe(fires);
      if (!fires) return;
      if (level === "unsupported") return expect(() => assertResult(host, cell, run)).toThrow(/^expected /);
      assertResult(host, cell, run);
      if (result !== "ask") return;
      // A question that nobody can answer is worded otherwise than a denial. An emulated one is a denial.
      const denial = wordingOf(await sessionFor({ ...cell, result: "deny" }), cell);
      expect(wordingOf(run, cell) === denial).toBe(level === "emulated");
    });
  }
});
