import { config } from "../support/project";
import { REMOTE, tool } from "./fixture";

export function resource(options: string, before = "") {
  return `import { defineResource, ToolError } from "hostpack"; ${before}
export default defineResource({ description: "A test resource.", ${options} });`;
}

const TRAIL = 'import { trail } from "../_trail";';

/** Tools that ask, and resources. `kit://trail` shows what the tools have done. */
export const ASKING = {
  "hostpack.config.ts": config(REMOTE),
  "_trail.ts": "export const trail = [];",
  "tools/wipe.ts": tool(
    `input: z.object({ what: z.string() }), async run({ what }, { confirm }) {
      trail.push(what + " began");
      try {
        const answer = await confirm("Wipe " + what + "?");
        trail.push(what + " " + answer);
        return "answer: " + answer;
      } finally { trail.push(what + " ended"); }
    }`,
    TRAIL,
  ),
  "tools/order.ts": tool(`output: z.any(), run: (_input, context) => Promise.all([
    context.ask("What?", z.object({ dish: z.string().regex(/^[a-z]+$/), count: z.int().default(1) })),
    context.confirm("Now?"),
  ])`),
  "tools/nested.ts": tool('run: (_input, { ask }) => ask("What?", z.object({ deep: z.object({}) }))'),
  "tools/empty.ts": tool('run: (_input, { ask }) => ask("What?", z.object({}))'),
  "resources/trail.ts": resource('uri: "kit://trail", read: () => trail.join()', TRAIL),
  "resources/guide.ts": resource(
    'uri: "kit://pages/guide", mimeType: "text/markdown", read() { console.log("noise"); return "THE-GUIDE"; }',
  ),
  "resources/logo/index.ts": resource(
    'uri: "kit://logo", mimeType: "image/png", read: () => new Uint8Array([1, 2, 3])',
  ),
  "resources/any.ts": resource('uri: "kit://pages/{+path}", read: ({ path }) => "path " + path'),
  "resources/page.ts": resource(`uri: "kit://pages/{name}", read({ name }) {
    if (name === "locked") throw new ToolError("It is locked.");
    if (name === "broken") throw new Error("Boom");
    return name === "none" ? undefined : "page " + name;
  }`),
};
