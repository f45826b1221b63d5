import fc from "fast-check";
import { expect, test } from "vitest";
import { planBuild } from "../../packages/compiler/src/plan/plan-build";
import { type Files, makeProject, part } from "../support/project";

const KINDS = ["Hook", "Tool", "Skill", "Agent", "Command"] as const;
type Kind = (typeof KINDS)[number];

/** Each definition holds a mark, which shows in a box that has it as a part. */
function optionsOf(kind: Kind, mark: string) {
  if (kind === "Hook") return `{ event: "SessionStart", run: () => ({ context: "${mark}" }) }`;
  if (kind === "Tool") return `{ description: "${mark}", effect: "read-only", run: () => "" }`;
  return `{ description: "Use it.", body: "${mark}" }`;
}

const home = (kind: Kind, name: string) =>
  kind === "Skill" ? `skills/${name}/skill` : `${kind.toLowerCase()}s/${name}`;
const plain = (kind: Kind) => part(kind, optionsOf(kind, "other").slice(1, -1));

/** Ways to write a module that makes the definition. */
const SPELLINGS = {
  direct: (kind, options) => `import { define${kind} } from "hostpack";\nexport default define${kind}(${options});`,
  constant: (kind, options) =>
    `import { define${kind} } from "hostpack";\nconst g = define${kind}(${options});\nexport default g;`,
  renamed: (kind, options) =>
    `import { define${kind} as make } from "hostpack";\nconst g = make(${options});\nexport { g as default };`,
  namespace: (kind, options) => `import * as h from "hostpack";\nexport default { ...h.define${kind}(${options}) };`,
  named: (kind, options) => `${plain(kind)}\nexport const second = define${kind}(${options});`,
  unexported: (kind, options) => `${plain(kind)}\ndefine${kind}(${options});`,
  listed: (kind, options) => `${plain(kind)}\nexport const all = [${options}].map((each) => define${kind}(each));`,
};

/** Places for that module: its own path first, then whatever else the layout has. */
const LAYOUTS = {
  home: (kind, name) => [`${home(kind, name)}.ts`],
  javascript: (kind, name) => [`${home(kind, name)}.mjs`],
  tsx: (kind, name) => [`${home(kind, name)}.tsx`],
  buried: (kind, name) => [`${kind.toLowerCase()}s/group-${name}/${name}.ts`],
  besideIndex: (_kind, name) => [`hooks/${name}/more.ts`, { [`hooks/${name}/index.ts`]: plain("Hook") }],
  besideSkill: (_kind, name) => [`skills/${name}/more.ts`, { [`skills/${name}/skill.ts`]: plain("Skill") }],
  elsewhere: (_kind, name) => [`src/parts/${name}.ts`],
  imported: (_kind, name) => [`lib/${name}.ts`, { [`hooks/${name}.ts`]: `import "../lib/${name}";\n${plain("Hook")}` }],
  reexported: (kind, name) => [
    `lib/${name}.ts`,
    { [`${home(kind, name)}.ts`]: `export { default } from "${kind === "Skill" ? "../.." : ".."}/lib/${name}";` },
  ],
};

const definition = fc.record({
  kind: fc.constantFrom(...KINDS),
  spelling: fc.constantFrom(...Object.keys(SPELLINGS)),
  layout: fc.constantFrom(...Object.keys(LAYOUTS)),
});

test("every define call in a generated tree ends as a part in each box, or else as a diagnostic", async () => {
  const outcomes = new Set<boolean>();
  const holds = async (definitions) => {
    const files: Files = {};
    const made = definitions.map(({ kind, spelling, layout }, index) => {
      const [file, others] = LAYOUTS[layout](kind, `p${index}`);
      const mark = `MARK-${index}-END`;
      Object.assign(files, others, { [file]: SPELLINGS[spelling](kind, optionsOf(kind, mark)) });
      return { file, mark, kind };
    });
    const { plugins, diagnostics } = await planBuild({ dir: makeProject(files) });
    expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
    for (const { file, mark, kind } of made) {
      // Code that merely travels, in a bundle or as a side file, is no part.
      const isPart = plugins[0].boxes.map((box) => hasPart(box, kind, mark));
      const isReported = diagnostics.some(
        (each) => each.file === file && /^(definition-dropped|file-ignored)$/.test(each.code),
      );
      expect([file, ...isPart], JSON.stringify(diagnostics)).toEqual([file, ...isPart.map(() => !isReported)]);
      outcomes.add(isReported);
    }
  };
  await fc.assert(fc.asyncProperty(fc.array(definition, { minLength: 20, maxLength: 30 }), holds), {
    seed: 20_260_713,
    numRuns: 5,
    endOnFailure: true,
  });
  expect(outcomes.size).toBe(2);
});

/** A hook whose bundle also holds another definition is that other one. */
function hasPart({ files }, kind: Kind, mark: string) {
  const holders = files.filter(({ data }) => Buffer.from(data).includes(mark));
  if (kind === "Tool") return holders.some(({ path }) => path === "server/tools.json");
  if (kind !== "Hook") return holders.some(({ path }) => path.endsWith(".md"));
  return holders.some(({ path, data }) => path.endsWith(".cjs") && !Buffer.from(data).includes('context:"other"'));
}

test("a factory's product is found where nothing imports it, and helpers, tests and comments draw no warning", async () => {
  const hook = part("Hook", 'event: "SessionStart", run() {}');
  const { diagnostics } = await planBuild({
    dir: makeProject({
      "lib/guards.ts":
        'import { defineHook } from "hostpack"; export const guard = () => defineHook({ event: "Stop", run() {} });',
      "hooks/stop.ts": 'import { guard } from "../lib/guards"; export default guard();',
      "hooks/security/deep.ts": 'import { guard } from "../../lib/guards";\nexport default guard();',
      "hooks/shared/types.ts":
        'import type { Context } from "hostpack";\n// For defineHook.\nexport type Mine = Context;',
      "hooks/_off.ts": hook,
      "hooks/stop.test.ts": hook,
      "test/fixture.ts": hook,
      "public/example.ts": hook,
    }),
  });
  expect(diagnostics.filter(({ code }) => code === "definition-dropped")).toMatchObject([
    { file: "hooks/security/deep.ts", line: 2, severity: "warning", fix: expect.stringContaining("hooks/<name>.ts") },
  ]);
});

test("a hook at a marketplace's root is reported, and the repository's own tools are not", async () => {
  const dir = makeProject({
    "hostpack.config.ts": `import { defineMarketplace } from "hostpack";
      export default defineMarketplace({ name: "all", owner: "Test", plugins: ["kit"] });`,
    "hooks/guard.ts": plain("Hook"),
    "tools/lint.ts": "export default 1;",
  });
  makeProject({}, `${dir}/kit`);
  expect((await planBuild({ dir })).diagnostics).toMatchObject([{ code: "file-ignored", file: "hooks/guard.ts" }]);
});
