import fs from "node:fs";
import path from "node:path";
import { createHostSandbox, type HostSandbox, runInHost, step } from "../../packages/testing/src/index";
import type { Subject } from "./subject";

/** The lines of `claude plugin details` that name parts, each with its names sorted. None when it does not load. */
async function details(sandbox: HostSandbox, args: string[]): Promise<string[]> {
  const { stdout } = await sandbox.exec(args);
  const lines = [...stdout.matchAll(/^ +([A-Z][\w ]+ \(\d+\))(.*)$/gm)];
  return lines.map(
    ([, kind, names = ""]) =>
      `${kind} ${names
        .trim()
        .split(/,\s*|\s{2,}/)
        .sort()
        .join(" ")}`,
  );
}

/** A plugin with no manifest may have its parts in its entry, so it is installed through a catalogue of that entry. */
async function originalArgs(sandbox: HostSandbox, { checkout, original, name }: Subject): Promise<string[]> {
  const catalogue = path.join(checkout, ".claude-plugin/marketplace.json");
  const hasManifest = fs.existsSync(path.join(original, ".claude-plugin/plugin.json"));
  const entries =
    !hasManifest && fs.existsSync(catalogue) ? JSON.parse(fs.readFileSync(catalogue, "utf8")).plugins : [];
  const entry = entries.find((each: { name: string }) => each.name === name);
  if (!entry) return ["--plugin-dir", original, "plugin", "details", name];
  const market = path.join(sandbox.project, "before");
  fs.cpSync(original, path.join(market, entry.source), {
    recursive: true,
    filter: (file) => path.basename(file) !== ".git",
  });
  fs.mkdirSync(path.join(market, ".claude-plugin"), { recursive: true });
  const listing = { name: "before", owner: { name: "before" }, plugins: [entry] };
  fs.writeFileSync(path.join(market, ".claude-plugin/marketplace.json"), JSON.stringify(listing));
  await sandbox.exec(["plugin", "marketplace", "add", market]);
  await sandbox.exec(["plugin", "install", `${name}@before`]);
  return ["plugin", "details", `${name}@before`];
}

/** Where Claude Code's account of the built box differs from that of the original; undefined if it refuses that. */
export async function askClaude(subject: Subject): Promise<string[] | undefined> {
  const sandbox = await createHostSandbox("claude");
  try {
    const box = path.join(subject.dist, "claude", subject.name);
    const after = await details(sandbox, ["--plugin-dir", box, "plugin", "details", subject.name]);
    if (!after.length) return ["Claude Code does not load the built box"];
    const before = await details(sandbox, await originalArgs(sandbox, subject));
    if (!before.length) return undefined;
    return `${before}` === `${after}` ? [] : [`Claude Code had [${before}] and has [${after}]`];
  } finally {
    await sandbox.dispose();
  }
}

/** Whether Codex offers its model every skill of the original, apart from those that only the user may start. */
export async function askCodex({ original, dist, name }: Subject): Promise<{ summary: string; faults: string[] }> {
  const { offered } = await runInHost({ host: "codex", dist, plugin: name, steps: [step.say("Done.")] });
  const listed = offered.skills.filter(({ fromPlugin }) => fromPlugin).map((skill) => skill.path?.split("/").at(-2));
  const fileOf = (folder: string): string => path.join(original, "skills", folder, "SKILL.md");
  const skills = fs.readdirSync(path.join(original, "skills")).filter((folder) => fs.existsSync(fileOf(folder)));
  const wanted = skills.filter(
    (folder) => !/^disable-model-invocation: true/m.test(fs.readFileSync(fileOf(folder), "utf8")),
  );
  const missing = wanted.filter((folder) => !listed.includes(folder));
  return {
    summary: `${wanted.length - missing.length} of ${skills.length} skills listed, ${skills.length - wanted.length} for the user only, ${listed.length} entries in all`,
    faults: missing.map((folder) => `Codex does not list ${folder}`),
  };
}
