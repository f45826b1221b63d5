import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { buildProject, REPOSITORY, runProgram, tempFolder } from "../support/project";
import { CONFORMANCE_TOOLS } from "./conformance-fixture";
import { httpEntry, LEGACY, MODERN, startHttp } from "./connect";

const SUITE = path.join(REPOSITORY, "node_modules/@modelcontextprotocol/conformance/dist/index.js");
const PRELOAD = new URL("./conformance-preload.mjs", import.meta.url).href;

const CALLS = ["simple-text", "image", "audio", "embedded-resource", "mixed-content", "error", "with-progress"];
const BOTH = [
  "tools-list",
  ...CALLS.map((call) => `tools-call-${call}`),
  "json-schema-2020-12",
  "dns-rebinding-protection",
  ...["list", "read-text", "read-binary", "templates-read"].map((name) => `resources-${name}`),
];
const QUESTIONS = [
  "basic-elicitation",
  "request-state",
  "multi-round",
  "missing-input-response",
  "result-type",
  "unsupported-methods",
  "tampered-state",
  "ignore-extra-params",
  "validate-input",
];
const APPLY = {
  [LEGACY]: [
    ...BOTH,
    "server-initialize",
    "ping",
    "tools-call-elicitation",
    "elicitation-sep1034-defaults",
    "elicitation-sep1330-enums",
  ],
  [MODERN]: [
    ...BOTH,
    "server-stateless",
    "caching",
    "sep-2164-resource-not-found",
    ...QUESTIONS.map((name) => `input-required-result-${name}`),
    "http-header-validation",
    "http-custom-header-server-validation",
    "server-sse-multiple-streams",
  ],
};

// docs/remote.md gives the reason for each.
const OTHER_FEATURES =
  /subscribe|prompts-|completion-|logging|sampling|list-roots|multiple-input-requests|non-tool-request|capability-check/;
const SESSIONS = /^server-(session-lifecycle|sse-polling|sse-multiple-streams)$/;
const CHECKS_OF_OTHER_FEATURES = [
  "sep-2549-prompts-list-caching-hints",
  "sep-2575-server-rejects-undeclared-capability",
  "sep-2575-missing-capability-http-400",
  "sep-2575-server-sends-prompts-list-changed-on-subscription",
  "sep-2575-server-sends-tools-list-changed-on-subscription",
];

let url: string;
beforeAll(async () => {
  ({ url } = await startHttp([httpEntry((await buildProject(CONFORMANCE_TOOLS)).dist)]));
});

test.each([LEGACY, MODERN])(
  "the tool, resource, question and transport scenarios of the official suite pass in %s",
  async (era) => {
    const out = tempFolder();
    const args = ["server", "--url", url, "--suite", "all", "--spec-version", era, "--output-dir", out];
    const { stderr } = await runProgram(process.execPath, ["--import", PRELOAD, SUITE, ...args], { cwd: out, env: {} });
    const results = Object.fromEntries(
      fs
        .readdirSync(out)
        .map((folder) => [
          folder.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, ""),
          JSON.parse(fs.readFileSync(path.join(out, folder, "checks.json"), "utf8")),
        ]),
    );
    for (const scenario of APPLY[era]) {
      const checks = (results[scenario] ?? []).filter(
        ({ id, status }) => status !== "INFO" && !CHECKS_OF_OTHER_FEATURES.includes(id),
      );
      expect(checks.length, `${scenario} did not run. ${stderr.slice(0, 500)}`).toBeGreaterThan(0);
      expect(
        checks.filter(({ status }) => status !== "SUCCESS"),
        scenario,
      ).toEqual([]);
    }
    const rest = Object.keys(results).filter((scenario) => !APPLY[era].includes(scenario));
    expect(rest.filter((scenario) => !OTHER_FEATURES.test(scenario) && !SESSIONS.test(scenario))).toEqual([]);
  },
);
