import { BUILT_IN_HOSTS } from "../../packages/compiler/src/hosts";
import { EVENT_RESULTS, isToolEvent, TOOL_KINDS } from "../../packages/core/src/index";
import { hookSupport } from "../../packages/host-kit/src/hook-support";
import { type Files, part } from "../support/project";

// Every hook records what it saw, and answers as GRID_PLAN says: { event: { kind or "*": result } }.
// "%" in a result's text becomes "<event>-<kind>".
const ANSWER = `import fs from "node:fs";
export function answer({ raw, ...event }, context) {
  fs.appendFileSync(context.projectDir + "/.seen", JSON.stringify(event) + "\\n");
  const byKind = JSON.parse(process.env.GRID_PLAN)[event.event] ?? {};
  const isInner = event.agent && event.tool;
  const result = isInner ? undefined : (byKind[event.tool?.kind] ?? byKind["*"]);
  return result && JSON.parse(JSON.stringify(result).replaceAll("%", event.event + "-" + (event.tool?.kind ?? "any")));
}`;

/** A hook for each shared event and each tool kind, in the hosts whose table says that they call it. */
export function gridPlugin(): Files {
  const files: Files = {
    "hooks/_answer.ts": ANSWER,
    "skills/original/SKILL.md": "---\ndescription: Use when asked.\n---\nORIGINAL-skill\n",
    "skills/rewritten/SKILL.md": "---\ndescription: Use when asked again.\n---\nREWRITTEN-skill\n",
    "skills/broken/SKILL.md": "---\ndescription: Use to fail.\nhosts: [claude]\n---\n!`ls missing`\n",
    "agents/helper.md": "---\ndescription: Helps.\n---\nYou help.\n",
    "tools/echo.ts": part(
      "Tool",
      `description: "Echoes.", effect: "write", input: z.object({ word: z.string(), kept: z.string() }),
      run({ word, kept }) { if (word === "fail") throw new ToolError("no"); return word.toUpperCase() + "-" + kept; }`,
    ),
  };
  for (const event of Object.keys(EVENT_RESULTS)) {
    for (const kind of isToolEvent(event) ? TOOL_KINDS : [undefined]) {
      const hosts = BUILT_IN_HOSTS.names.filter(
        (host) => hookSupport(BUILT_IN_HOSTS.host(host), { event, kind }).level !== "unsupported",
      );
      const options = JSON.stringify({ event, hosts, tools: kind && [kind] }).slice(1, -1);
      if (hosts.length)
        files[`hooks/${event}-${kind ?? "any"}.ts`] = part(
          "Hook",
          `${options}, run: answer`,
          'import { answer } from "./_answer";',
        );
    }
  }
  return files;
}
