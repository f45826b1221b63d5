import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { build } from "../../packages/compiler/src/build";
import { check } from "../../packages/compiler/src/check/check";
import { commit, git, makeRepository, release, skill } from "../release/support";
import { config, listFiles, makeProject, part, tempFolder, writeFiles } from "../support/project";

// Put together here, so that no scanner takes this file for a leak.
const token = (seed: string) => `ghp_${`${seed}B3dE5`.repeat(6)}`;
const key = (letter: string) => `-----BEGIN PRIVATE KEY-----\n${letter.repeat(64)}\n-----END PRIVATE KEY-----\n`;
const toolWith = (specifier: string) =>
  part("Tool", 'description: "Does.", effect: "read-only", run: () => data', `import data from "${specifier}";`);
const placesOf = ({ diagnostics }, wanted: string, severity?: string) =>
  diagnostics
    .filter((each) => each.code === wanted && (severity ?? each.severity) === each.severity)
    .map(({ file }) => file)
    .sort();

describe("secrets", () => {
  const SHIPPED = {
    ".env": "DB_PASSWORD=hunter2\n",
    "account.json": JSON.stringify({ type: "service_account", private_key: key("B") }),
    "key.pem": key("A").replaceAll("\n", "\r\n"),
    "lib/token.ts": `\nexport default "${token("a")}";`,
    "node_modules/leaky/index.js": `module.exports = "${token("b")}";`,
    "public/utf16.txt": Buffer.from(`\ufeff${token("c")}`, "utf16le"),
    "skills/computed/skill.ts": part("Skill", `description: "Use it.", body: "ghp_" + "dB3dE5".repeat(6)`),
    "skills/plain/SKILL.md": skill(token("e")),
    "staging.env": "DB_PASSWORD=hunter3\n",
  };
  const WITHHELD = ["skills/hello/.env-local", "skills/hello/.envrc", "skills/hello/prod.env"];
  const files = {
    ...SHIPPED,
    ...Object.fromEntries(WITHHELD.map((file) => [file, "DB_PASSWORD=hunter4\n"])),
    "node_modules/leaky/package.json": "{}",
    ".gitignore": "node_modules\ndist\n/.env\n",
    "skills/hello/example.env": `TOKEN=ghp_${"x".repeat(36)}\n`,
    "skills/prose/skill.ts": part("Skill", 'description: "Use it.", body', 'import body from "../../staging.env?raw";'),
    "tools/env.ts": toolWith("../.env?raw"),
    "tools/key.ts": toolWith("../key.pem?raw"),
    "tools/account.ts": toolWith("../account.json"),
    "tools/package.ts": toolWith("leaky"),
    "hooks/start.ts": part(
      "Hook",
      'event: "SessionStart", run: () => ({ context })',
      'import context from "../lib/token";',
    ),
  };

  test("each is named by its source file, however it came in; the build goes on and check --strict fails", async () => {
    const dir = makeRepository(files);
    const built = await build({ dir });
    expect(built.ok).toBe(true);
    expect(placesOf(built, "secret-withheld")).toEqual(WITHHELD);
    expect(listFiles(path.join(built.out, "claude/kit/skills/hello"))).toEqual(["SKILL.md", "example.env"]);
    const checked = await check({ dir, strict: true });
    expect([checked.ok, placesOf(checked, "secret-shipped")]).toEqual([false, Object.keys(SHIPPED)]);
    expect(checked.diagnostics.find(({ file }) => file === "lib/token.ts")?.line).toBe(2);
    expect(JSON.stringify(checked)).not.toMatch(/hunter|ghp_/);
  });

  test("they stop a release whatever check.ignore says, until allowSecrets names each file", async () => {
    const ignoring = config('check: { ignore: ["secret-shipped", "secret-withheld"] }');
    const dir = makeRepository({ ...files, "hostpack.config.ts": ignoring });
    const head = git(dir, "rev-parse", "HEAD");
    const refused = await release({ dir });
    expect(placesOf(refused, "secret-shipped", "error")).toEqual(Object.keys(SHIPPED));
    expect(placesOf(refused, "secret-withheld", "error")).toEqual(WITHHELD);
    expect([refused.ok, git(dir, "rev-parse", "HEAD")]).toEqual([false, head]);

    const allowed = [...Object.keys(SHIPPED), ...WITHHELD.map((file) => `./${file}`)];
    commit(dir, { "hostpack.config.ts": config(`allowSecrets: ${JSON.stringify(allowed)}`) });
    const released = await release({ dir });
    expect([released.ok, released.diagnostics.filter(({ code }) => code.startsWith("secret-"))]).toEqual([true, []]);
    expect(git(dir, "ls-files", "releases")).toContain("releases/claude/kit/skills/hello/prod.env");
  });
});

describe("git's state", () => {
  test("an ignored file is named, whether imported or copied, but not in a plugin that is ignored as a whole", async () => {
    const files = {
      "agents/draft.md": skill("Mine."),
      "notes.local.txt": "Mine.",
      "public/more.local.txt": "Mine.",
      "tools/notes.ts": toolWith("../notes.local.txt"),
      "tools/zod.ts": part("Tool", 'description: "Does.", effect: "read-only", input: z.object({}), run: () => ""'),
    };
    const dir = makeRepository({ ...files, ".gitignore": "node_modules\n*.local.txt\ndraft.md\nscratch\n" });
    expect(placesOf(await build({ dir }), "file-uncommitted")).toEqual([
      "agents/draft.md",
      "notes.local.txt",
      "public/more.local.txt",
    ]);
    expect(placesOf(await build({ dir: makeProject(files, path.join(dir, "scratch")) }), "file-uncommitted")).toEqual(
      [],
    );
  });

  test("an LFS pointer and a submodule that is not checked out are refused", async () => {
    const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"4d".repeat(32)}\nsize 12345\n`;
    const dir = makeRepository({
      "hostpack.config.ts": `import { defineMarketplace } from "hostpack";
        export default defineMarketplace({ name: "all", owner: "Test", plugins: ["plugins/*"] });`,
    });
    makeProject(
      {
        "public/model.bin": pointer,
        "words.json": pointer,
        "tools/words.ts": toolWith("../words.json"),
        "agents/big.md": pointer,
      },
      path.join(dir, "plugins/kit"),
    );
    for (const folder of ["plugins/kit/skills/shared", "plugins/other"]) {
      fs.mkdirSync(path.join(dir, folder), { recursive: true });
      git(dir, "update-index", "--add", "--cacheinfo", `160000,${git(dir, "rev-parse", "HEAD")},${folder}`);
    }
    fs.mkdirSync(path.join(dir, "plugins/kit/public/just-empty"));
    expect(placesOf(await build({ dir }), "checkout-incomplete", "error")).toEqual([
      "plugins/kit/agents/big.md",
      "plugins/kit/public/model.bin",
      "plugins/kit/skills/shared",
      "plugins/kit/words.json",
      "plugins/other",
    ]);
  });
});

test.each([
  ["big.txt", "../big.txt"],
  ["big.json", "../big.json"],
  ["big.ts", "../big"],
  ["node_modules/big/index.js", "big"],
])("an imported %s of 17 MB is refused under its own name", async (file, specifier) => {
  const text = JSON.stringify("x".repeat(17 * 2 ** 20));
  const dir = makeProject({
    [file]: /\.[jt]s$/.test(file) ? `export default ${text}` : text,
    "tools/big.ts": toolWith(specifier),
  });
  const { diagnostics } = await build({ dir });
  expect(diagnostics.filter(({ severity }) => severity === "error")).toMatchObject([{ code: "limit-exceeded", file }]);
});

test("a tsconfig.json above the project changes no byte, and the project's own still counts", async () => {
  const tsconfig = '{ "compilerOptions": { "useDefineForClassFields": false, "alwaysStrict": true } }';
  const files = { "bin/run.ts": "class A { field = 1; unset?: number }\nconsole.log(new A());" };
  const bytesOf = async (above: object, own: object) => {
    const parent = tempFolder();
    writeFiles(parent, { ...above });
    const { out } = await build({ dir: makeProject({ ...files, ...own }, path.join(parent, "kit")) });
    return fs.readFileSync(path.join(out, "claude/kit/lib/run.cjs"), "utf8");
  };
  const plain = await bytesOf({}, {});
  expect(await bytesOf({ "tsconfig.json": tsconfig }, {})).toBe(plain);
  expect(await bytesOf({ "tsconfig.json": "{}" }, { "tsconfig.json": tsconfig })).not.toBe(plain);
});
