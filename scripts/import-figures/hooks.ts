import fs from "node:fs";
import path from "node:path";
import type { Subject } from "./subject";

/** For each hook that `import` gave a bridge: its hosts, or nothing if it has all. */
function bridgedHooks({ source }: Subject): (string | undefined)[] {
  const folder = path.join(source, "hooks");
  const texts = (fs.existsSync(folder) ? fs.readdirSync(folder) : []).map((file) =>
    fs.readFileSync(path.join(folder, file), "utf8"),
  );
  return texts.filter((text) => /\bspeaks: "/.test(text)).map((text) => /\bhosts: \[([^\]]*)\]/.exec(text)?.[1]);
}

/** How many of the Claude Code plugins' hooks get a bridge to each other host. A host that has hooks of its own gets none. */
export function hookReach(subjects: readonly Subject[], hosts: readonly string[]): Record<string, number> {
  const bridged = subjects.flatMap(bridgedHooks);
  const reach = hosts.map((host) => [host, bridged.filter((list) => list?.includes(`"${host}"`) ?? true).length]);
  return { claude: subjects.reduce((sum, { parts }) => sum + (parts.hooks ?? 0), 0), ...Object.fromEntries(reach) };
}
