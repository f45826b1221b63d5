import { mkdirSync, mkdtempSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readFolder } from "../../packages/compiler/src/open/read-folder";
import { readListedPlugin, readMarketplace } from "../../packages/compiler/src/open/read-marketplace";
import { readers, readPlugin } from "../support/readers";

function folderOf(contents) {
  const dir = mkdtempSync(join(tmpdir(), "hostpack folder-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  for (const [path, content] of Object.entries(contents)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), typeof content === "string" ? content : JSON.stringify(content));
  }
  return dir;
}

test("links are recorded, and followed only inside the boundary", () => {
  const dir = folderOf({
    "private.txt": "x",
    "market/shared.md": "s",
    "market/kit/a.md": "a",
    "market/kit/node_modules/x": "",
  });
  const targets = { b: "a.md", c: "../shared.md", d: "../../private.txt", e: "gone", f: ".", g: "g" };
  for (const [name, target] of Object.entries(targets)) symlinkSync(target, join(dir, "market/kit", name));
  const { files, links, unread } = readFolder(join(dir, "market/kit"), join(dir, "market"));
  expect(files.map(({ path }) => path)).toEqual(["a.md", "b", "c"]);
  expect(links.map(({ leads }) => leads)).toEqual(["inside", "marketplace", "outside", "nowhere", "loop", "loop"]);
  expect(unread).toEqual(["node_modules"]);
  expect(readFolder(join(dir, "market/kit")).files).toHaveLength(2);
});

test("a huge file and a missing folder are refused by name", () => {
  const dir = folderOf({ big: "" });
  truncateSync(join(dir, "big"), 17 * 1024 * 1024);
  expect(() => readFolder(dir)).toThrow("big: The file is over 16 MB.");
  expect(() => readFolder(join(dir, "gone"))).toThrow("is not a folder");
});

test("each host gets the folders of the catalogue that it picks", () => {
  const dir = folderOf({
    ".claude-plugin/marketplace.json": {
      plugins: [
        { name: "a", source: "./a", lspServers: { go: { command: "gopls" } } },
        { name: "far", source: { source: "url", url: "https://example.com/x.git" } },
        { name: "up", source: "../" },
        { name: "gone", source: "./gone" },
      ],
    },
    ".agents/plugins/marketplace.json": { plugins: [{ name: "a", source: { source: "local", path: "./codex/a" } }] },
    "a/README.md": "",
    "codex/a/README.md": "",
  });
  const marketplace = readMarketplace(dir, readers);
  expect(marketplace.plugins).toMatchObject([
    { folder: "a", hosts: ["claude", "copilot", "cursor"] },
    { folder: "codex/a", hosts: ["codex"] },
  ]);
  expect(readPlugin(readListedPlugin(marketplace, marketplace.plugins[0]), "claude").languageServers).toMatchObject([
    { name: "go", file: "../.claude-plugin/marketplace.json" },
  ]);
  expect(readMarketplace(join(dir, "a"), readers)).toBeUndefined();
});
