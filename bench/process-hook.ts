import path from "node:path";
import { measureLauncher } from "./launcher";
import { interleave, median, milliseconds, processorTime, type Row, timeNode } from "./measure";
import { built, EMPTY_SCRIPT, exampleFile, labKit, WORK } from "./projects";

const GUARDS = {
  "Claude Code": "claude/lab-kit/hooks/guard.cjs",
  Codex: "codex/lab-kit/hooks/guard.cjs",
  "Copilot CLI": "agent-plugins/lab-kit/com.github.copilot/hooks/guard.cjs",
};

// A denial, since only its text shows that the author's code ran.
const PAYLOAD = JSON.stringify({
  hook_event_name: "PreToolUse",
  session_id: "bench",
  cwd: WORK,
  tool_name: "Bash",
  tool_input: { command: "git push --force" },
});

const SHELL_GUARD = `import { defineHook } from "hostpack";
import { parseShell } from "hostpack/shell";
export default defineHook({
  event: "PreToolUse",
  tools: ["shell"],
  run({ tool }) {
    if (parseShell(tool.command).commands.some(({ args }) => args.includes("--force"))) return { deny: "No forced commands." };
  },
});`;

const SHELL_LINES = {
  "a plain line": 'git commit -am "Mend it" && git push --force 2>&1 | tail -n 5',
  "a line that needs the full parser": 'git push --force origin "$(git branch --show-current)"',
};

function againstEmpty(measure: string, times: Record<string, number[]>, name: string, atMost?: number): Row {
  const [time, empty] = [median(times[name] ?? []), median(times.empty ?? [])];
  return {
    measure,
    seen: `${milliseconds(time)} against ${milliseconds(empty)}`,
    value: time / empty,
    unit: "x empty",
    atMost,
  };
}

async function measureShellGuard(): Promise<Row[]> {
  const file = path.join(built(labKit({ "hooks/guard.ts": SHELL_GUARD })), GUARDS["Claude Code"]);
  const timeLine = (command: string) => (): number =>
    timeNode([file], JSON.stringify({ ...JSON.parse(PAYLOAD), tool_input: { command } }), ({ stdout }) =>
      stdout.includes("No forced commands."),
    );
  const times = await interleave<string, number>(201, {
    empty: () => timeNode([EMPTY_SCRIPT], PAYLOAD),
    ...Object.fromEntries(Object.entries(SHELL_LINES).map(([kind, line]) => [kind, timeLine(line)])),
  });
  return Object.keys(SHELL_LINES).map((kind) =>
    againstEmpty(`A guard with \`parseShell\`, on ${kind}`, times, kind, 1.3),
  );
}

const guardWith = (edit: (source: string) => string): string => edit(exampleFile("hooks/guard.ts"));
const denies = ({ stdout }: { stdout: string }): boolean => stdout.includes("No forced commands.");

async function measureOneGuard(): Promise<Row[]> {
  const dist = built(labKit());
  const logs = guardWith((source) => source.replace(/run\(.*\) \{/, '$& console.log("Checking", tool.kind);'));
  const files = {
    ...Object.fromEntries(Object.entries(GUARDS).map(([host, file]) => [`for ${host}`, path.join(dist, file)])),
    "that calls `console.log`": path.join(built(labKit({ "hooks/guard.ts": logs })), GUARDS["Claude Code"]),
  };
  const times = await interleave<string, number>(201, {
    empty: () => timeNode([EMPTY_SCRIPT], PAYLOAD),
    ...Object.fromEntries(Object.entries(files).map(([name, file]) => [name, () => timeNode([file], PAYLOAD, denies)])),
  });
  return Object.keys(files).map((name) => againstEmpty(`Process hook ${name}, start to exit`, times, name, 1.15));
}

/** The bundle that Claude Code starts for five such guards. */
function fiveGuards(source: string): string {
  const names = ["guard", "guard-2", "guard-3", "guard-4", "guard-5"];
  const dist = built(labKit(Object.fromEntries(names.map((name) => [`hooks/${name}.ts`, source]))));
  return path.join(dist, `claude/lab-kit/hooks/${names.join("+")}.cjs`);
}

async function measureFiveGuards(): Promise<Row[]> {
  const plain = fiveGuards(exampleFile("hooks/guard.ts"));
  const awaiting = fiveGuards(
    guardWith((source) => source.replace(/run\(.*\) \{/, "async $& await new Promise(setImmediate);")),
  );
  const times = await interleave(201, {
    empty: () => processorTime([EMPTY_SCRIPT], PAYLOAD),
    plain: () => processorTime([plain], PAYLOAD, denies),
    awaiting: () => processorTime([awaiting], PAYLOAD, denies),
  });
  return [
    againstEmpty("Five hooks on one event, processor time", times, "plain", 1.4),
    againstEmpty("Five hooks that each await, processor time", times, "awaiting"),
  ];
}

export async function measureProcessHook(): Promise<Row[]> {
  const launcher = await measureLauncher(path.join(built(labKit()), "claude/lab-kit"), PAYLOAD);
  return [...(await measureOneGuard()), ...launcher, ...(await measureFiveGuards()), ...(await measureShellGuard())];
}
