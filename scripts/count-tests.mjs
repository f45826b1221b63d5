// Prints CI's last line. It takes the number of failed checks, then Vitest's JSON report and exit code for each run.
import { readFileSync } from "node:fs";

const [failedChecks, ...runs] = process.argv.slice(2);
let [passed, failed] = [0, Number(failedChecks)];
while (runs.length > 0) {
  const [reportPath = "", exitCode] = runs.splice(0, 2);
  /** @type {{ numPassedTests?: number, numFailedTests?: number }} */
  const report = JSON.parse(readFileSync(reportPath, "utf8") || "{}");
  passed += report.numPassedTests ?? 0;
  // A run can fail with no failed test, as when a file does not load.
  failed += Math.max(report.numFailedTests ?? 0, exitCode === "0" ? 0 : 1);
}

console.log(`${passed} passed, ${failed} failed`);
process.exit(failed === 0 ? 0 : 1);
