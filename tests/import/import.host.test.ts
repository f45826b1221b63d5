import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { allHosts, createHostSandbox, runInHost, step } from "../../packages/testing/src/index";
import { CLAUDE_PLUGIN, imported, json } from "./support";

const WRITTEN_FOR = "claude";
let kit: Awaited<ReturnType<typeof imported>>;
beforeAll(async () => {
  kit = await imported(CLAUDE_PLUGIN);
});

test("Claude Code reports the same parts before and after", async () => {
  const sandbox = await createHostSandbox(WRITTEN_FOR);
  try {
    const parts = async (dir) => {
      const { stdout } = await sandbox.exec(["--plugin-dir", dir, "plugin", "details", "kit"]);
      return stdout.match(/^ +[A-Z][\w ]+ \(\d+\).*$/gm).join("\n");
    };
    const before = await parts(kit.from);
    expect(before).toMatch(/Skills \([1-9][\s\S]*Hooks \(1\)/);
    expect(await parts(path.join(kit.dist, "claude/kit"))).toBe(before);
  } finally {
    await sandbox.dispose();
  }
});

test.each(allHosts)("%s loads the skills and calls the server", async (host) => {
  const { steps, offered } = await runInHost({
    host,
    dist: kit.dist,
    steps: [step.skill("plain"), step.tool("count"), step.shell("echo forbidden"), step.shell("pwd -P")],
  });
  expect(steps[0].text).toContain("Body of plain");
  expect(steps[1].text).toContain("ROWS-42");
  expect(steps[3].text.split(/\s/)).toContain(/ROWS-42 in ([^\s"]+)/.exec(steps[1].text)[1]);
  expect(steps[2]).toMatchObject({ status: "denied", text: expect.stringContaining("GUARD-SAYS-NO") });
  const names = offered.skills.filter(({ fromPlugin }) => fromPlugin).map(({ name }) => name.replace("kit:", ""));
  expect(names).toEqual(expect.arrayContaining(["plain", "extras", "wordy"]));
});

test.each(allHosts)("%s runs a guard from a project's settings, after its boxes were imported again", async (host) => {
  const hooks = [{ type: "command", command: 'sh "$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh' }];
  const first = await imported({
    ".claude/settings.json": json({ hooks: { PreToolUse: [{ matcher: "Bash", hooks }] } }),
    ".claude/hooks/guard.sh": CLAUDE_PLUGIN["hooks/guard.sh"],
  });
  const { dist } = await imported(first.dist);
  const { steps } = await runInHost({ host, dist, steps: [step.shell("echo fine"), step.shell("echo forbidden")] });
  expect(steps).toMatchObject([{ status: "ok" }, { status: "denied", text: expect.stringContaining("GUARD-SAYS-NO") }]);
});
