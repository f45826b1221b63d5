// A marketplace's plugins share runs of the bundler and processes, and none may notice.
import path from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { planBuild } from "../../packages/compiler/src/index";
import { withProgress } from "../../packages/compiler/src/progress";
import { showProgress } from "../../packages/hostpack/src/cli/progress";
import { makeProject } from "../support/project";

const config = (name, before = "", description = '"A kit."') =>
  `import { definePlugin } from "hostpack"; ${before};
  export default definePlugin({ name: "${name}", description: ${description} });`;
const tool = (
  text,
  before = "",
  from = "zod",
) => `import { defineTool } from "hostpack"; import { z } from "${from}"; ${before}
  export default defineTool({ description: "Does it.", effect: "read-only", input: z.object({ a: z.string().check(z.describe("About")) }), run: () => ${text} });`;
const HOOK = `import { defineHook } from "hostpack"; import tool from "../tools/one"; import note from "../note.txt?raw";
  export default defineHook({ event: "SessionStart", run: () => ({ context: \`\${note} \${tool}\` }) });`;

function marketplace(plugins) {
  const files = Object.entries(plugins).flatMap(([name, own]) =>
    Object.entries({ "hostpack.config.ts": config(name), "package.json": '{"version":"1.0.0"}', ...own }).map(
      ([file, text]) => [`plugins/${name}/${file}`, text],
    ),
  );
  return makeProject({
    "hostpack.config.ts": `import { defineMarketplace } from "hostpack";
      export default defineMarketplace({ name: "many", owner: "Lab", plugins: ["plugins/*"] });`,
    "shared/text.ts": 'import { ref } from "hostpack"; export const text = () => `Call ${ref.tool("one")}`;',
    ...Object.fromEntries(files),
  });
}

const contents = ({ boxes, code }) => ({
  files: boxes.flatMap(({ name, files }) => files.map(({ path, data }) => [name, path, Buffer.from(data).toString()])),
  sources: [...code.programs.values()].map((program) => program?.sources),
});
const findings = (diagnostics, folder = "") =>
  diagnostics
    .filter(({ file }) => file?.startsWith(folder))
    .map(({ code, file, line }) => `${code} ${file.slice(folder.length)} ${line}`)
    .sort();

async function expectSameAsAlone(dir) {
  const together = await planBuild({ dir });
  for (const planned of together.plugins) {
    const alone = await planBuild({ dir: path.join(dir, planned.folder) });
    expect(contents(planned), planned.folder).toEqual(contents(alone.plugins[0]));
    expect(findings(together.diagnostics, `${planned.folder}/`)).toEqual(findings(alone.diagnostics));
  }
  return together;
}

test("each plugin has the bytes and the findings of a build of its own", async () => {
  const { plugins, diagnostics } = await expectSameAsAlone(
    marketplace({
      a: { "tools/one.ts": tool('"a"'), "hooks/start.ts": HOOK, "note.txt": "Note A" },
      "a-2": { "tools/one.ts": tool('z.email().parse("x")'), "hooks/start.ts": HOOK, "note.txt": "Note B" },
      mini: { "tools/one.ts": tool('"mini"', "", "zod/mini") },
      "mini-2": { "tools/one.ts": tool('"mini 2"', "", "zod/mini") },
      shares: { "tools/one.ts": tool("text()", 'import { text } from "../../../shared/text";') },
      borrows: { "tools/one.ts": 'export { default } from "../../a/tools/one";' },
      warns: { "tools/one.ts": tool('String(new URL("./data.bin", import.meta.url))') },
    }),
  );
  expect(plugins).toHaveLength(7);
  expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(findings(diagnostics, "plugins/warns/").join()).toContain("tools/one.ts 2");
});

test("a broken plugin gets its error, and the others build", async () => {
  const dir = marketplace({ good: { "tools/one.ts": tool('"a"') }, bad: { "tools/one.ts": tool("(") } });
  const errors = (await expectSameAsAlone(dir)).diagnostics.filter(({ severity }) => severity === "error");
  expect(errors).toMatchObject([{ code: "syntax-error", file: "plugins/bad/tools/one.ts" }]);
});

const many = (before, description) =>
  Object.fromEntries(
    Array.from({ length: 12 }, (_none, index) => [
      `kit-${index}`,
      { "hostpack.config.ts": config(`kit-${index}`, before, description) },
    ]),
  );
const descriptions = async (plugins) =>
  (await planBuild({ dir: marketplace(plugins) })).plugins.map(({ plugin }) => plugin.description);

test.each(["globalThis.mark", "Array.prototype.mark", "process.env.MARK", "JSON.mark", "process.mark"])(
  "%s does not pass from one plugin to another",
  async (place) => {
    const seen = await descriptions(many(`const seen = ${place}; ${place} = "left"`, "`Saw ${seen}.`"));
    expect(seen).toEqual(Array(12).fill("Saw undefined."));
  },
);

test("plugins that leave no trace share a process, each in its own folder", async () => {
  const seen = await descriptions(many("", "`${process.pid} ${process.cwd()}`"));
  expect(new Set(seen.map((text) => text.split(" ")[0])).size).toBeLessThan(12);
  expect(new Set(seen.map((text) => path.basename(text))).size).toBe(12);
});

afterEach(() => void vi.useRealTimers());

test("progress shows after a second, and leaves the line clear", () => {
  vi.useFakeTimers();
  let screen = "";
  showProgress({ write: (text) => (screen += text) });
  for (const _item of withProgress("Packing plugins", [1, 2, 3, 4])) vi.advanceTimersByTime(600);
  expect(screen.split("\r\x1b[K")).toEqual(["", "Packing plugins: 2 of 4", "Packing plugins: 3 of 4", ""]);
});
