import { vi } from "vitest";
import { EVENT_RESULTS, isToolEvent, TOOL_KINDS } from "../../packages/core/src/index";
import { configForAll, factsOf, HOST_NAMES } from "../support/hosts";
import { buildProject, type Files, part } from "../support/project";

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

function gridPlugin(): Files {
  const files: Files = {
    ...configForAll(),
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
      const options = JSON.stringify({ event, tools: kind && [kind] }).slice(1, -1);
      files[`hooks/${event}-${kind ?? "any"}.ts`] = part(
        "Hook",
        `${options}, run: answer`,
        'import { answer } from "./_answer";',
      );
    }
  }
  return files;
}

/** Builds a hook for each event and tool kind. The build would refuse the unsupported ones, so it is not told of them. */
export async function buildGridPlugin(): Promise<string> {
  const spies = HOST_NAMES.map(factsOf).map((host) => {
    const hopeful = host.hookSupport.filter(({ support }) => support.level !== "unsupported");
    return vi.spyOn(host, "hookSupport", "get").mockReturnValue(hopeful);
  });
  try {
    return (await buildProject(gridPlugin())).dist;
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}
