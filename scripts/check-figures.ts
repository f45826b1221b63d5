// Prints the figures for check in docs/measurements.md.
//   npx tsx scripts/check-figures.ts                 the broken boxes, against `claude plugin validate --strict`
//   npx tsx scripts/check-figures.ts FOLDER...       what `check` finds in each marketplace, and where the validator differs

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { check } from "../packages/compiler/src/check/check";
import { BUILT_IN_HOSTS } from "../packages/compiler/src/hosts";
import { readMarketplace } from "../packages/compiler/src/open/read-marketplace";
import { Readers } from "../packages/compiler/src/open/readers";
import { createHostSandbox } from "../packages/testing/src/index";
import { writeBox } from "../tests/check/boxes";
import { BROKEN } from "../tests/check/broken";
import installHosts from "../tests/support/install-hosts";

async function compareWithValidator(): Promise<void> {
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
  const { plugins, diagnostics } = await check({ dir });
  console.log(`${dir}: ${plugins.length} plugins`);
  const counts: Record<string, number> = {};
  for (const key of diagnostics.flatMap(({ severity, code }) => [severity, `${severity} ${code}`])) {
    counts[key] = (counts[key] ?? 0) + 1;
  }
  console.table(counts);
  for (const { severity, file, message } of diagnostics) if (severity === "error") console.log(`${file}: ${message}`);
  await compareVerdicts([
    ...new Set(
      readMarketplace(dir, await Readers.load(BUILT_IN_HOSTS))?.plugins.map(({ folder }) => join(resolve(dir), folder)),
    ),
  ]);
}

/** Each plugin folder on its own, as the validator takes it. It runs none of a plugin's code. */
async function compareVerdicts(folders: readonly string[]): Promise<void> {
  const sandbox = await createHostSandbox("claude");
  const verdicts: Record<string, Record<string, number>> = {};
  const ways = [
    { options: { strict: true }, flags: ["--strict"] },
    { options: { level: "directory" }, flags: ["--profile", "directory"] },
  ] as const;
  try {
    for (const dir of folders) {
      for (const { options, flags } of ways) {
        const { ok, diagnostics } = await check({ dir, ...options });
        const { exitCode } = await sandbox.exec(["plugin", "validate", ...flags, dir]);
        const failing = [!ok && "check", exitCode !== 0 && "validate"].filter(Boolean).join(" and ") || "neither";
        const row = verdicts[flags.join(" ")] ?? {};
        verdicts[flags.join(" ")] = { ...row, [`fails ${failing}`]: (row[`fails ${failing}`] ?? 0) + 1 };
        const codes = new Set(diagnostics.flatMap(({ severity, code }) => (severity === "note" ? [] : code)));
        if (ok !== (exitCode === 0)) console.log(`${basename(dir)} fails only ${failing}`, ...flags, [...codes].join());
      }
    }
  } finally {
    await sandbox.dispose();
  }
  console.table(verdicts);
}

installHosts();
const folders = process.argv.slice(2);
if (folders.length === 0) await compareWithValidator();
for (const folder of folders) await survey(folder);
