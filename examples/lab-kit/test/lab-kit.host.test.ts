import { pluginHosts, runInHost, step } from "hostpack/testing";
import { expect, test } from "vitest";

// Codex also reads another host's box.
const targets = pluginHosts().flatMap((host) =>
  (host === "codex" ? ([undefined, "agent-plugins"] as const) : [undefined]).map(
    (box) => [host, box ?? "own", box] as const,
  ),
);

test.each(targets)("lab-kit works in %s from its %s box", async (host, _label, box) => {
  const run = await runInHost({
    host,
    box,
    // Not every host lets a plugin add a subagent.
    allow: ["unsupported"],
    steps: [
      step.skill("hello", { expect: "ok" }),
      step.tool("stamp", { label: "real" }, { expect: "ok" }),
      step.shell("echo forced --force > forced.txt", { expect: "denied" }),
      step.write("prod.env", "KEY=1\n", { expect: "denied" }),
      step.shell("echo plain > plain.txt", { expect: "ok" }),
      step.write("notes.txt", "kept\n", { expect: "ok" }),
      step.agent({
        name: "reviewer",
        prompt: "Review notes.txt.",
        steps: [step.read("notes.txt"), step.say("No faults found.")],
        expect: { claude: "ok", copilot: "ok" },
      }),
      step.shell("lab-hello Ada", { hosts: ["claude"], expect: "ok" }),
    ],
  });
  const [skill, tool, forced, secret, , , agent, bin] = run.steps;

  expect(run.requests[0]?.text).toContain("The lab kit is loaded.");
  expect(skill?.text).toContain("starts with LAB-HELLO");
  expect(tool?.output).toMatch(/real ok @ \d{4}-/);
  expect(forced?.text).toContain("No forced commands");
  expect(secret?.text).toContain("Leave .env alone");
  expect(run.files).toEqual({ "plain.txt": "plain\n", "notes.txt": "kept\n" });
  if (agent?.status !== "unsupported") {
    expect(agent?.requests[0]?.text).toContain("You are the lab's reviewer.");
    expect(agent?.steps[0]?.output).toContain("kept");
    expect(agent?.output).toContain("No faults found.");
  }
  if (host === "claude") expect(bin?.output).toContain("Hello from the lab, Ada.");
});
