// Prints the figures for inspect in docs/measurements.md, for each marketplace that is named.
//   npx tsx scripts/inspect-figures.ts FOLDER...
// The hosts get copies with only skills, commands and agents, so none of a plugin's code can run.

import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { BUILT_IN_HOSTS } from "../packages/compiler/src/hosts";
import { inspect } from "../packages/compiler/src/inspect/inspect";
import type { HostCost } from "../packages/compiler/src/inspect/model";
import { readMarketplace } from "../packages/compiler/src/open/read-marketplace";
import { Readers } from "../packages/compiler/src/open/readers";
import type { HostName } from "../packages/core/src/index";
import { createHostSandbox } from "../packages/testing/src/index";
import installHosts from "../tests/support/install-hosts";

const PROSE_KEYS = ["name", "version", "description", "skills", "commands", "agents", "interface"];
const MANIFESTS = [".claude-plugin/plugin.json", ".codex-plugin/plugin.json"];

function writeJson(file: string, value: unknown): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(value));
}

/** A marketplace of one plugin, without its hooks and servers. */
function copyProse(from: string, name: string, to: string): void {
  for (const folder of ["skills", "commands", "agents"].filter((each) => existsSync(join(from, each)))) {
    cpSync(join(from, folder), join(to, name, folder), { recursive: true });
  }
  writeJson(join(to, name, MANIFESTS[0] ?? ""), { name });
  for (const file of MANIFESTS.filter((each) => existsSync(join(from, each)))) {
    const keys = Object.entries(JSON.parse(readFileSync(join(from, file), "utf8")));
    writeJson(join(to, name, file), Object.fromEntries(keys.filter(([key]) => PROSE_KEYS.includes(key))));
  }
  const catalogue = { name: "survey", owner: { name: "Survey" }, plugins: [{ name, source: `./${name}` }] };
  for (const folder of [".claude-plugin", ".agents/plugins"]) {
    writeJson(join(to, folder, "marketplace.json"), catalogue);
  }
}

interface Outcome {
  entries: number;
  isEqual: boolean;
  /** Our estimate over the one of `claude plugin details`. */
  ratio?: number;
}

/** Undefined when the host refuses the plugin. */
async function compare(host: HostName, dist: string, name: string, cost: HostCost): Promise<Outcome | undefined> {
  const sandbox = await createHostSandbox(host);
  try {
    if (!(await sandbox.install({ dist }).catch(() => undefined))) return undefined;
    const { offered, received } = await sandbox.run({ steps: [], allow: "all" });
    const ours = cost.standing.items;
    const textsOf = (isAgent: boolean): string[] =>
      ours.filter(({ kind }) => (kind === "agent") === isAgent).map(({ text = "" }) => text);
    const skills = offered.skills.filter(({ fromPlugin }) => fromPlugin).map(({ listing }) => listing);
    // An agent's description may hold blank lines and lists, so the agents are looked for as one block of text.
    const sent = [received, ...offered.tools.map(({ description }) => description), ""].join("\n");
    const isOurs = (line: string): boolean => line.startsWith(`- ${name}:`) && !line.startsWith(`- ${name}: `);
    const agentLines = sent.split("\n").filter(isOurs).length - skills.length;
    const isEqual =
      skills.join("\n") === textsOf(false).join("\n") &&
      sent.includes(`${textsOf(true).join("\n")}\n`) &&
      agentLines === textsOf(true).length;
    if (!isEqual) console.log(`${name} differs in ${host}.`, { skills, agents: offered.agents, ours });
    if (host !== "claude") return { entries: ours.length, isEqual };
    const { stdout } = await sandbox.exec(["plugin", "details", name]);
    const theirs = Number(/Always-on:\s+~([\d,]+) tok/.exec(stdout)?.[1]?.replaceAll(",", ""));
    console.log(`${name}: ~${cost.standing.tokens} tokens here, ~${theirs} in claude plugin details`);
    return { entries: ours.length, isEqual, ...(theirs > 0 && { ratio: cost.standing.tokens / theirs }) };
  } finally {
    await sandbox.dispose();
  }
}

installHosts();
const hosts: HostName[] = ["claude", "codex"];
const outcomes = new Map(hosts.map((host) => [host, [] as Outcome[]]));
for (const dir of process.argv.slice(2)) {
  const folders = new Map(
    readMarketplace(dir, await Readers.load(BUILT_IN_HOSTS))?.plugins.map(({ name, folder }) => [name, folder]),
  );
  for (const [name, folder] of folders) {
    const dist = mkdtempSync(join(tmpdir(), "hostpack-figures-"));
    try {
      copyProse(join(dir, folder), name, dist);
      for (const cost of (await inspect({ dir: dist })).plugins[0]?.costs ?? []) {
        if (!hosts.includes(cost.host) || cost.onDemand.items.length + cost.standing.items.length === 0) continue;
        const outcome = await compare(cost.host, dist, name, cost);
        if (outcome) outcomes.get(cost.host)?.push(outcome);
        else console.log(`${name} is refused by ${cost.host}.`);
      }
    } finally {
      rmSync(dist, { recursive: true });
    }
  }
}

for (const [host, all] of outcomes) {
  const entries = all.reduce((total, outcome) => total + outcome.entries, 0);
  const equal = all.filter(({ isEqual }) => isEqual).length;
  console.log(`${host}: the listing is as predicted for ${equal} of ${all.length} plugins, with ${entries} entries.`);
}
const ratios = [...outcomes.values()].flatMap((all) => all.flatMap(({ ratio }) => ratio ?? [])).sort((a, b) => a - b);
const at = (share: number): string =>
  `${(100 * ((ratios[Math.round(share * (ratios.length - 1))] ?? 1) - 1)).toFixed(0)}%`;
console.log(`Tokens against claude plugin details, for ${ratios.length} plugins:`);
console.table({
  lowest: at(0),
  "10th percentile": at(0.1),
  median: at(0.5),
  "90th percentile": at(0.9),
  highest: at(1),
});
