import fs from "node:fs";
import path from "node:path";
import { Ajv2020 } from "ajv/dist/2020";
import { expect, test } from "vitest";
import { check } from "../../packages/compiler/src/check/check";
import { buildProject, config, part, REPOSITORY } from "../support/project";

// The official schemas are not ours to commit. Where a copy lies beside the repository, the manifests meet it too.
const SCHEMAS = path.join(process.env.HOSTPACK_SHARED ?? path.join(REPOSITORY, "../shared"), "schemas");

test("the agent-plugins box follows the standard", async () => {
  const { dist, json } = await buildProject({
    "hostpack.config.ts": config(`extensions: { "com.example": {} }, mcpServers: {
      local: { command: "node", args: ["-v"], env: { A: "b" } }, remote: { url: "https://example.com/mcp", headers: { A: "b" } } }`),
    "tools/a.ts": part("Tool", 'description: "Does.", effect: "write", run: () => ""'),
    "hooks/a.ts": part("Hook", 'event: "Stop", run() {}'),
    "skills/lab-notes/SKILL.md":
      "---\ndescription: Use when taking notes.\nmodel: haiku\nmetadata: { rank: 1 }\nallowed-tools: [Read, Bash]\n---\nText.\n",
  });
  const { diagnostics } = await check({ dir: path.join(dist, "agent-plugins/kit") });
  expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  for (const name of fs.existsSync(SCHEMAS) ? ["plugin", "mcp"] : []) {
    const file = fs.readdirSync(SCHEMAS).find((each) => each.includes("1.0.0") && each.endsWith(`${name}.schema.json`));
    const validate = new Ajv2020({ strict: false, validateFormats: false }).compile(
      JSON.parse(fs.readFileSync(path.join(SCHEMAS, file as string), "utf8")),
    );
    validate(json(`agent-plugins/kit/${name}.json`));
    expect(validate.errors).toBeNull();
  }
});
