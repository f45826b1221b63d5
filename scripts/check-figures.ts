// Prints the figures of docs/check.md.
//   npx tsx scripts/check-figures.ts                 the broken boxes, against `claude plugin validate --strict`
//   npx tsx scripts/check-figures.ts FOLDER...       what `check` finds in each marketplace or plugin
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { check } from "../packages/compiler/src/check/check";
import { writeBox } from "../packages/compiler/test/check/boxes";
import { BROKEN } from "../packages/compiler/test/check/broken";
import { createHostSandbox } from "../packages/testing/src/index";
import installHosts from "../tests/support/install-hosts";

async function compareWithValidator(): Promise<void> {
  installHosts();
  const scratch = mkdtempSync(join(tmpdir(), "hostpack-figures-"));
  const sandbox = await createHostSandbox("claude");
  const rows = [];
  try {
    for (const [code, [severity, contents, level]] of Object.entries(BROKEN)) {
      const dir = writeBox(join(scratch, code, "kit"), contents);
      const ours = await check({ dir, level, strict: true });
      const profile = level ? ["--profile", level] : [];
      const { exitCode } = await sandbox.exec(["plugin", "validate", "--strict", ...profile, dir]);
      // The validator knows one layout, and fails a folder in another for having no manifest.
      const isItsLayout = ours.diagnostics.some((found) => found.code === code && found.boxes.includes("claude"));
      rows.push({ code, severity, check: !ours.ok, validate: isItsLayout ? exitCode !== 0 : "another layout" });
    }
  } finally {
    await sandbox.dispose();
    rmSync(scratch, { recursive: true });
  }
  console.table(rows);
  const comparable = rows.filter(({ severity, validate }) => severity !== "note" && typeof validate === "boolean");
  const count = (key: "check" | "validate"): number => comparable.filter((row) => row[key]).length;
  console.log(`${rows.length} boxes. Of the ${comparable.length} with an error or warning in Claude Code's layout,`);
  console.log(`check --strict fails ${count("check")} and claude plugin validate --strict fails ${count("validate")}.`);
}

async function survey(dir: string): Promise<void> {
  const start = performance.now();
  const { plugins, diagnostics } = await check({ dir });
  console.log(`${dir}: ${plugins.length} plugins in ${Math.round(performance.now() - start)} ms`);
  const counts: Record<string, number> = {};
  for (const key of diagnostics.flatMap(({ severity, code }) => [severity, `${severity} ${code}`])) {
    counts[key] = (counts[key] ?? 0) + 1;
  }
  console.table(counts);
  for (const { severity, file, message } of diagnostics) if (severity === "error") console.log(`${file}: ${message}`);
}

const folders = process.argv.slice(2);
if (folders.length === 0) await compareWithValidator();
for (const folder of folders) await survey(folder);
