import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { build } from "../../packages/compiler/src/build";
import { resource } from "../mcp/asking-fixture";
import { startStdio } from "../mcp/connect";
import { ECHO } from "../mcp/fixture";
import { buildProject, hostpack, listFiles, makeProject, tempFolder, writeFiles } from "../support/project";

const at = (uri: string, more = "") => resource(`uri: "${uri}", read: () => "text", ${more}`);

test("a project's own resources/ folder changes nothing, and a plain server has no code for resources or questions", async () => {
  const plain = await buildProject({ "tools/echo.ts": ECHO });
  const explodes = 'throw new Error("It ran.");';
  const dir = makeProject({
    "tools/echo.ts": ECHO,
    "resources/script.ts": `${explodes} export default 1;`,
    "resources/other.ts": `import { defineResource } from "elsewhere"; ${explodes} export default defineResource({});`,
    "resources/quoted.ts": `// import { defineResource } from "hostpack";\n${explodes}`,
    "resources/not valid/index.js": "{{{",
    "resource/logo.png": "",
  });
  fs.symlinkSync("nowhere", path.join(dir, "resources/gone.ts"));
  const built = await build({ dir });
  expect(built.diagnostics).toEqual(plain.diagnostics);
  const contents = (dist: string) =>
    listFiles(dist).map((file) => [file, fs.readFileSync(path.join(dist, file), "utf8")]);
  expect(contents(built.out)).toEqual(contents(plain.dist));

  fs.rmSync(path.join(dir, "resources"), { recursive: true });
  fs.symlinkSync(tempFolder(), path.join(dir, "resources"), "junction");
  expect((await build({ dir })).diagnostics).toEqual(plain.diagnostics);

  const code = contents(plain.dist).filter(([file]) => file.includes("/server/"));
  expect(code.filter(([, text]) => /elicitation|input_required|resources\/(read|list)/.test(text))).toEqual([]);
  const server = startStdio(plain.dist);
  expect((await server.ask("resources/list")).error.code).toBe(-32601);
});

test("resources alone make a server, in a record too, and a host that does not show them is reported", async () => {
  const { dir, dist, diagnostics } = await buildProject({
    "resources/guide.ts": `\uFEFF${at("kit://guide").replaceAll("\n", "\r\n")}`,
    "resources/page.ts": at("kit://pages/{name}", 'hosts: ["claude"]'),
    "resources/many.ts": `import * as hostpack from "hostpack";
      export default Object.fromEntries(["a", "b"].map((name) =>
        [name, hostpack.defineResource({ description: "One.", uri: "kit://" + name, read: () => name })]));`,
  });
  const said = diagnostics.filter(({ code }) => code.startsWith("support-")).map(({ message }) => message);
  expect(said).toContainEqual(expect.stringMatching(/Copilot CLI does not support the resource guide/));
  expect(said).toContainEqual(expect.stringMatching(/Claude Code differs on the resource page/));
  const server = startStdio(dist, "codex");
  expect((await server.ask("resources/read", { uri: "kit://b" })).result.contents[0].text).toBe("b");
  expect((await server.ask("resources/templates/list")).result.resourceTemplates).toEqual([]);

  for (const folder of [dir, dist]) {
    const { parts } = JSON.parse((await hostpack(["inspect", folder, "--json"])).stdout).plugins[0];
    expect(parts.find(({ name }) => name === "guide")).toMatchObject({
      kind: "resource",
      hosts: {
        claude: { level: "native", id: "kit://guide" },
        codex: { level: "native" },
        copilot: { level: "absent" },
      },
    });
  }
});

test.each([
  ["a BOM and CRLF", (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["CR alone", (text: string) => text.replaceAll("\n", "\r")],
])("a resource's file with %s builds the same server as a clean one", async (_how, save) => {
  const clean = `import { defineResource } from "hostpack";
export default defineResource({ description: "The guide.", uri: "kit://guide", read: () => \`One.\nTwo.\` });\n`;
  const plain = await buildProject({ "resources/guide.ts": clean });
  const saved = await buildProject({ "resources/guide.ts": save(clean) });
  expect(saved.diagnostics).toEqual(plain.diagnostics);
  expect(saved.read("claude/kit/server/tools.json")).toBe(plain.read("claude/kit/server/tools.json"));
  const { result } = await startStdio(saved.dist).ask("resources/read", { uri: "kit://guide" });
  expect(result.contents[0].text).toBe("One.\nTwo.");
});

test("a URI that cannot be served is an error", async () => {
  const uris = ["no-scheme", "kit://a b", "kit://{a}{b}", "kit://{?q}", "kit://{+a}/{b}", "kit://{a}/{+a}"];
  const dir = makeProject(Object.fromEntries(uris.map((uri, index) => [`resources/bad${index}.ts`, at(uri)])));
  const errors = async () =>
    (await build({ dir })).diagnostics
      .filter(({ severity }) => severity === "error")
      .map(({ code, file }) => `${code} ${file}`);
  expect(await errors()).toEqual(uris.map((_uri, index) => `option-invalid resources/bad${index}.ts`));
  fs.rmSync(path.join(dir, "resources"), { recursive: true });
  writeFiles(dir, { "resources/a.ts": at("kit://{id}"), "resources/b.ts": at("kit://{name}") });
  expect(await errors()).toEqual(["name-duplicate resources/b.ts"]);
});
