import { type Files, part } from "../support/project";

const SPIN = "for (;;) {}";
const NOISE = 'execSync("echo noise", { stdio: "inherit" })';

/** Ways for a guard to go wrong or to make noise, each with what the denial must say. */
export const FAULTS: Record<string, { code: string; reason: RegExp; imports?: string }> = {
  throws: {
    code: '\n\nthrow new Error("boom");',
    reason: /The hook throws of kit failed: boom \(hooks\/throws\.ts:4\)/,
  },
  rejects: { code: 'return Promise.reject(new Error("boom"));', reason: /failed: boom/ },
  exits: { code: "try { process.exit(0); } catch {}", reason: /failed: it called process\.exit/ },
  "throws-later": {
    code: 'setTimeout(() => { throw new Error("late"); }); return new Promise(() => {});',
    reason: /failed: late/,
  },
  "never-answers": { code: "return new Promise(() => {});", reason: /took more than 1\.5 s/ },
  spins: { code: SPIN, reason: /took more than 1\.5 s/ },
  misspells: { code: 'return { denied: "no" };', reason: /returned "denied"/ },
  "two-decisions": { code: 'return { deny: "no", allow: true };', reason: /two decisions/ },
  logs: {
    imports: 'import fs from "node:fs";',
    code: 'console.log("noise"); process.stdout.write("{"); fs.writeSync(1, "noise"); return { deny: "Refused." };',
    reason: /Refused/,
  },
  "child-logs": {
    imports: 'import { execSync, spawn } from "node:child_process";',
    code: `${NOISE}; return new Promise((resolve) => spawn("echo noise", { shell: true, stdio: [0, 1, 2] }).on("exit", () => resolve({ deny: "Refused." })));`,
    reason: /Refused/,
  },
  "leaves-a-timer": { code: 'setInterval(() => {}, 1000); return { deny: "Refused." };', reason: /Refused/ },
};

/** Faults that no timer in the hook's own thread can catch. */
export const STUCK: typeof FAULTS = {
  "spins-later": { code: `return (async () => { await null; ${SPIN} })();`, reason: /./ },
  "waits-for-child": {
    imports: 'import { execFileSync } from "node:child_process";',
    code: 'execFileSync(process.execPath, ["-e", "setTimeout(() => {}, 25_000)"]);',
    reason: /./,
  },
};

/** One guard for each fault. It misbehaves only for a command that ends in its name. */
export function faultyGuards(faults: typeof FAULTS, options = ""): Files {
  const entries = Object.entries(faults).map(([name, { code, imports, reason }]) => {
    const timeout = /took more|^\.$/.test(reason.source) ? 1.5 : 60;
    const run = `run({ tool }) { if (!tool.command.endsWith(" ${name}")) return; ${code} }`;
    return [
      `hooks/${name}.ts`,
      part("Hook", `event: "PreToolUse", tools: ["shell"], timeout: ${timeout}, ${options} ${run}`, imports),
    ];
  });
  return Object.fromEntries(entries);
}
