import { join } from "node:path";
import { expect } from "vitest";
import { inspect } from "../../packages/compiler/src/inspect/inspect";
import { subjectsOfFolders } from "../../packages/compiler/src/inspect/subject";
import { open } from "../../packages/compiler/src/open/open";
import { skillListing } from "../../packages/host-kit/src/read/plugin-context";
import { createHostSandbox } from "../../packages/testing/src/index";
import { marketplace, skill, writeBox } from "../check/boxes";
import { tempFolder } from "../support/project";

export const sent = (parts, plugin?) =>
  parts
    .filter((each) => each.fromPlugin && (!plugin || (each.plugin ?? plugin) === plugin))
    .map(({ listing }) => listing);

/** Descriptions and names of uneven length, so that a later skill can fit where an earlier one did not. */
function crowd(prefix: string, count: number, words: number) {
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => {
      const name = `${prefix}-${index + 100}-${"x".repeat(1 + ((index * 17) % 50))}`;
      const description = `description: Use when${" asked".repeat(1 + ((index * 37) % words))} é 你`;
      return [`skills/${name}/SKILL.md`, skill(name, description)];
    }),
  );
}

/** Installs two plugins with more skills than the host lists, and gives what was predicted and what the model got. */
export async function overflow(host, layout, { model = undefined, budget = 0, count }) {
  const plugins = {
    alpha: layout(crowd("a", count, 140), { name: "alpha" }),
    beta: layout(crowd("b", count, 90), { name: "beta" }),
  };
  const dist = writeBox(tempFolder(), marketplace(plugins));
  const sandbox = await createHostSandbox(host);
  try {
    for (const plugin of Object.keys(plugins)) await sandbox.install({ dist, plugin });
    const { offered, received } = await sandbox.run({ steps: [], model, allow: ["load-failed"] });

    // Codex charges for the paths of its folders, so the prediction is told where this one is.
    const place = { home: sandbox.env.CODEX_HOME ?? join(sandbox.home, ".codex"), marketplace: "lab" };
    const opened = await open(dist);
    const read = subjectsOfFolders(opened, []).map(({ views }) => views.find((view) => view.host.name === host).plugin);
    const use = (await inspect({ dir: dist })).marketplace.together.find((each) => each.host === host).budgets[budget];
    const { entries } = skillListing(opened.readers.find(host), read, use, place);
    const lost = entries.filter(({ fate }) => fate !== "listed");
    expect(lost.length).toBeGreaterThan(1);
    expect(lost.length).toBeLessThan(entries.length);

    const listed = entries.filter(({ fate }) => fate === "listed");
    return { use, entries, listed, lost, received, sent: sent(offered.skills) };
  } finally {
    await sandbox.dispose();
  }
}

export const texts = (entries) => entries.map(({ text }) => text);
