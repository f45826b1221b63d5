import path from "node:path";
import fc from "fast-check";
import { afterEach, beforeAll, expect, test, vi } from "vitest";
import { findLastRecord, readTranscript, transcriptEntry } from "../../packages/host-kit/src/runtime/transcript";
import { testPlugin } from "../../packages/testing/src/index";
import { codecs } from "../support/codecs";
import { buildProject, listFiles, part, tempFolder, writeFiles } from "../support/project";

const folder = tempFolder();
const file = path.join(folder, "record.jsonl");
const read = (event: string, from?: string) =>
  readTranscript({ event }, from, ({ text }) => transcriptEntry("user", text)).map(({ text }) => text);
let built: Awaited<ReturnType<typeof buildProject>>;

beforeAll(async () => {
  const tell = (key: string) =>
    `run: async (event, { transcript }) => ({ ${key}: JSON.stringify([await transcript(), event.lastMessage, event.sessionId]) })`;
  built = await buildProject({
    "hooks/stop.ts": part("Hook", `event: "Stop", ${tell("keepGoing")}`),
    "hooks/call.ts": part("Hook", `event: "PreToolUse", ${tell("deny")}`),
    "hooks/plain.ts": part("Hook", 'event: "UserPromptSubmit", run() {}'),
  });
});
afterEach(() => vi.unstubAllEnvs());

test("a byte-order mark, CRLF and a line that is half written change nothing", () => {
  writeFiles(folder, { "record.jsonl": '\ufeff{"text":"é"}\r\n{"te\n\n{"text":"b"}\r\n{"text":"c' });
  expect(read("Stop", file)).toEqual(["é", "b"]);
  expect(findLastRecord(file, () => true)).toEqual({ text: "b" });
});

test("a missing transcript is empty only at the start", () => {
  expect(read("SessionStart", `${file}.missing`)).toEqual([]);
  expect(() => read("Stop", `${file}.missing`)).toThrow("keeps no transcript of this session at");
  expect(() => read("SessionStart")).toThrow("keeps no transcript");
});

test("reading from the end finds every record, whatever their lengths", () => {
  const length = fc.oneof(fc.nat(9), fc.integer({ min: 32_750, max: 32_770 }), fc.nat(150_000));
  const findsAll = fc.property(fc.array(length, { maxLength: 5 }), fc.constantFrom("", "\n"), (lengths, end) => {
    const records = lengths.map((each) => ({ text: "é".repeat(each) }));
    writeFiles(folder, { "record.jsonl": end + records.map((each) => JSON.stringify(each)).join("\n") + end });
    const seen: unknown[] = [];
    findLastRecord(file, (record) => seen.unshift(record) < 0);
    expect(seen).toEqual(records);
  });
  fc.assert(findsAll, { seed: 14, numRuns: 60 });
});

test("Copilot CLI: the session of a subagent's subagent is the open one that has its parent", () => {
  const home = tempFolder();
  const session = (id: string, agentId: string) => ({
    [`session-state/${id}/inuse.1.lock`]: "",
    [`session-state/${id}/events.jsonl`]: JSON.stringify({ agentId }),
  });
  writeFiles(home, { ...session("a", "other"), ...session("b", "outer"), "session-state/stray": "" });
  vi.stubEnv("COPILOT_PLUGIN_DATA", path.join(home, "plugin-data/market/kit"));
  const sessionUnder = (parent_agent_id: string) =>
    codecs.copilot.decode({ event: "SubagentStop" }, { cwd: home, session_id: "x", agent_id: "x", parent_agent_id })
      .sessionId;
  expect(["outer", "other", "a"].map(sessionUnder)).toEqual(["b", "a", "a"]);
});

test.each(["claude", "codex", "copilot"])("the simulator of %s starts from a transcript", async (host) => {
  const transcript = [
    { role: "user", text: "Fix it." },
    { role: "tool", text: "" },
    { role: "assistant", text: "Fixed." },
  ];
  const plugin = await testPlugin(host, { dir: built.dir, transcript });
  const stop = async (event = {}) => JSON.parse((await plugin.fire("stop", event)).keepGoing ?? "");
  expect(await stop()).toEqual([transcript, "Fixed.", "test-session"]);
  expect(await stop({ transcript: [], lastMessage: "Bye." })).toEqual([
    [{ role: "assistant", text: "Bye." }],
    "Bye.",
    "test-session",
  ]);
  const { deny } = await plugin.fire("call", { agent: { type: "helper" }, tool: { kind: "shell", command: "ls" } });
  expect(JSON.parse(deny ?? "")).toEqual([transcript, null, "test-session"]);
  await plugin.dispose();
});

test("only the hooks that use a field are given its reader, and the build reports only those", () => {
  expect(listFiles(built.dist).filter((each) => /^agent-plugins.*hostpack\/copilot-/.test(each))).toEqual(
    ["lastMessage", "transcript"].map((field) => `agent-plugins/kit/lib/hostpack/copilot-${field}.cjs`),
  );
  expect(built.read("claude/kit/hooks/stop.cjs")).toContain("claude-transcript.cjs");
  expect(built.read("claude/kit/hooks/plain.cjs")).not.toMatch(/claude-transcript|isSidechain/);
  expect(built.diagnostics.filter(({ message }) => message.includes("the field"))).toMatchObject([
    {
      code: "support-emulated",
      message: expect.stringContaining("Copilot CLI emulates the field lastMessage of the hook stop"),
    },
  ]);
});
