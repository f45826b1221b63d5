// Prints CI's last line from Vitest's JSON report. A failed lint check counts as one failure.
import { readFileSync } from "node:fs";

const [reportPath = "", testExitCode, failedChecks] = process.argv.slice(2);

/** @type {{ numPassedTests?: number, numFailedTests?: number }} */
const report = JSON.parse(readFileSync(reportPath, "utf8") || "{}");
// A run can fail with no failed test, as when a file does not load.
const failedTests = Math.max(report.numFailedTests ?? 0, testExitCode === "0" ? 0 : 1);
const failed = failedTests + Number(failedChecks);

console.log(`${report.numPassedTests ?? 0} passed, ${failed} failed`);
process.exit(failed === 0 ? 0 : 1);
