import fs from "node:fs";
import path from "node:path";
import { interleave, median, milliseconds, type Row, timeNode } from "./measure";
import { built, EMPTY_SCRIPT, labKit, WORK } from "./projects";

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
  const empty = median(times.empty ?? []);
  return Object.keys(SHELL_LINES).map((kind): Row => {
    const time = median(times[kind] ?? []);
    const seen = `${milliseconds(time)} against ${milliseconds(empty)}`;
    return {
      measure: `A guard with \`parseShell\`, on ${kind}`,
      seen,
      value: time / empty,
      unit: "x empty",
      atMost: 1.3,
    };
  });
}

export async function measureProcessHook(): Promise<Row[]> {
  const dist = built(labKit());
  const guards = Object.entries(GUARDS).map(([host, file]) => ({ host, file: path.join(dist, file) }));
  const timeGuard = (file: string) => (): number =>
    timeNode([file], PAYLOAD, ({ stdout }) => stdout.includes("No forced commands."));
  const times = await interleave<string, number>(201, {
    empty: () => timeNode([EMPTY_SCRIPT], PAYLOAD),
    ...Object.fromEntries(guards.map(({ host, file }) => [host, timeGuard(file)])),
  });
  const empty = median(times.empty ?? []);
  const sizes = guards.map(({ file }) => fs.statSync(file).size);
  return [
    ...guards.map(({ host }): Row => {
      const time = median(times[host] ?? []);
      const seen = `${milliseconds(time)} against ${milliseconds(empty)}`;
      return {
        measure: `Process hook for ${host}, start to exit`,
        seen,
        value: time / empty,
        unit: "x empty",
        atMost: 1.15,
      };
    }),
    {
      measure: "Largest of those bundles",
      seen: `${sizes.join(", ")} bytes`,
      value: Math.max(...sizes) / 1000,
      unit: " kB",
      atMost: 10,
    },
    ...(await measureShellGuard()),
  ];
}
