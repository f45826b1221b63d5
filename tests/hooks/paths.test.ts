import fs from "node:fs";
import path from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { tempFolder, writeFiles } from "../support/project";

async function namesWith(modules: Record<string, object> = {}) {
  vi.resetModules();
  for (const [name, module] of Object.entries(modules)) vi.doMock(name, () => module);
  return (await import("../../packages/host-kit/src/runtime/paths")).namesOfFile;
}
afterEach(() => {
  for (const name of ["node:fs", "node:path"]) vi.doUnmock(name);
});

test.skipIf(process.platform !== "linux").each([
  ["plain.txt", []],
  ["new/Folder/A.txt", []],
  [".ENV", []],
  ["link.txt", [".env"]],
  ["dangling", ["later/.env"]],
  ["folder/new/.env", ["deep/er/new/.env"]],
  ["up", ["deep/.env"]],
  ["loop", []],
])("%s is also %j", async (given, others) => {
  const dir = tempFolder();
  writeFiles(dir, { ".env": "", "plain.txt": "", "deep/er/a": "" });
  const links = { "link.txt": ".env", dangling: "later/.env", folder: "deep/er", up: "folder/../.env", loop: "loop" };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, path.join(dir, name));
  const names = new Set((await namesWith())(dir, given));
  expect([...names]).toEqual([given, ...others].map((each) => path.join(dir, each)));
});

/** A disk that ignores letter case. Linux's realpath keeps the case that it is given, and the others' mends it. */
function diskOf(files: string[], { dirname, basename }: typeof path, keepsCase: boolean) {
  const stored = (file: string) => files.find((each) => each.toLowerCase() === file.toLowerCase());
  const existing = (file: string) => stored(file) ?? fs.realpathSync("/no such file");
  const native = vi.fn((file: string) => existing(file) && (keepsCase ? file : stored(file)));
  return {
    realpathSync: { native },
    existsSync: (file: string) => !!stored(file),
    lstatSync: (file: string) => ({ ino: files.indexOf(existing(file)) }),
    readdirSync: (folder: string) =>
      files.filter((each) => dirname(each) === existing(folder)).map((each) => basename(each)),
    readlinkSync: () => fs.realpathSync("/no such link"),
  };
}

test.skipIf(process.platform !== "linux")(
  "on a mounted disk that ignores case, a file has its stored name too",
  async () => {
    const names = await namesWith({ "node:fs": diskOf(["/", "/app", "/app/Api", "/app/Api/.env"], path.posix, true) });
    expect(names("/app", "api/.ENV")).toEqual(["/app/api/.ENV", "/app/Api/.env"]);
    expect(names("/app", ".Env")).toContain("/app/.env");
  },
);

test("on Windows a dot, a blank, a stream, a prefix or a letter's case hides no file, and no share is looked at", async () => {
  const disk = diskOf(["C:\\", "C:\\app", "C:\\app\\a", "C:\\app\\a\\.env"], path.win32, false);
  const names = await namesWith({ "node:fs": disk, "node:path": { ...path.win32 } });
  for (const given of [
    "a/.env.",
    "a./.env . ",
    "a/.ENV",
    "a/.env::$DATA",
    "c:\\app\\a\\.env",
    "\\\\?\\c:\\app\\a\\.env",
  ])
    expect(names("C:\\app", given), given).toContain("C:\\app\\a\\.env");
  expect(names("C:\\app", "b/.ENV.")).toContain("C:\\app\\b\\.env");
  expect(new Set(names("C:\\app", "c:\\app\\new.txt"))).toEqual(new Set(["C:\\app\\new.txt"]));
  disk.realpathSync.native.mockClear();
  expect(names("C:\\app", "\\\\server\\share\\.env")).toEqual(["\\\\server\\share\\.env"]);
  expect(disk.realpathSync.native).not.toHaveBeenCalled();
});
