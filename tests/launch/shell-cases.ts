import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { buildProject, runProgram, tempFolder, writeFiles } from "../support/project";
import { GUARDED, link, machine, NEEDS_NODE } from "./machines";

let built: ReturnType<typeof buildProject> | undefined;

/** This machine's Node, which says that it is version 18. */
function pretendOldNode(): string {
  const folder = tempFolder();
  writeFiles(folder, {
    "old.cjs": 'Object.defineProperty(process.versions, "node", { value: "18.20.0" });',
    node: `#!/bin/sh\n[ "$1" = --version ] && echo v18.20.0 || exec "${process.execPath}" -r "${folder}/old.cjs" "$@"`,
  });
  fs.chmodSync(path.join(folder, "node"), 0o755);
  return path.join(folder, "node");
}

/** The `claude` box's one line, in one shell. `places` are files under the home folder where that shell finds Node. */
export function launchCases(shell: string[], places: string[], wrap: (line: string, input: string) => string) {
  const root = path.join(tempFolder(), "O'Brien é (x) [y] & co");
  let line = "";
  beforeAll(async () => {
    built ??= buildProject(GUARDED);
    const { dist, json } = await built;
    fs.cpSync(path.join(dist, "claude/kit"), root, { recursive: true });
    const [handler] = json("claude/kit/hooks/hooks.json").hooks.PreToolUse[0].hooks;
    // As a host that drops `args` and sets no variable for the root.
    line = handler.command.replaceAll("${CLAUDE_PLUGIN_ROOT}", root);
  });

  function fire(command: string, env: object, home = tempFolder(), isWrapped = false) {
    const call = { tool_name: "Bash", tool_input: { command } };
    const input = JSON.stringify({ hook_event_name: "PreToolUse", session_id: "s", cwd: home, ...call });
    const [program = "", ...flags] = shell;
    const all = { ...env, HOME: home, APPDATA: home, LOCALAPPDATA: home };
    return runProgram(program, [...flags, isWrapped ? wrap(line, input) : line], {
      cwd: home,
      env: all,
      input: isWrapped ? "" : input,
    });
  }
  const denied = { code: 2, stdout: expect.stringContaining("NOT-THAT é") };
  const withNode = () => machine({ node: process.execPath });

  test("with Node on the PATH the guard decides, and the launcher adds nothing", async () => {
    expect(await fire("ls", withNode())).toEqual({ code: 0, stdout: "", stderr: "" });
    expect(await fire("forbidden", withNode())).toMatchObject({ ...denied, stderr: "NOT-THAT é" });
  });

  test("the line takes its input as Cursor gives it", async () => {
    expect(await fire("forbidden", withNode(), undefined, true)).toMatchObject(denied);
  });

  test("a guard that is killed blocks, in a host that ignores onFailure too", async () => {
    expect(await fire("crash", withNode())).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("guard stopped"),
    });
  });

  test.each(places)("it finds %s", async (place) => {
    const home = tempFolder();
    link(process.execPath, path.join(home, place));
    expect(await fire("forbidden", machine(), home)).toMatchObject(denied);
  });

  test("it passes over old Nodes, on the PATH and off it", async () => {
    const [home, old, place = ""] = [tempFolder(), pretendOldNode(), places[0]];
    link(old, path.join(home, place.replace("22", "18")));
    link(process.execPath, path.join(home, place));
    expect(await fire("forbidden", machine({ node: old }), home)).toMatchObject(denied);
  });

  test.each(["no", "only an old"])("with %s Node it denies, and tells the user and the model why", async (kind) => {
    const { code, stdout } = await fire("ls", machine(kind === "no" ? {} : { node: pretendOldNode() }));
    const text = expect.stringMatching(NEEDS_NODE);
    expect(code).toBe(0);
    expect(JSON.parse(stdout)).toEqual({
      systemMessage: text,
      hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: text },
    });
  });
}

export function posixCases(shell: string) {
  const places = [
    ".nvm/versions/node/v22.1.0/bin/node",
    "Library/Application Support/fnm/node-versions/v22.1.0/installation/bin/node",
    ".volta/tools/image/node/22.1.0/bin/node",
  ];
  launchCases([shell, "-c"], places, (line, input) => `${line} <<'END'\n${input}\nEND`);
}
