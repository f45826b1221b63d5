import fs from "node:fs";
import path from "node:path";
import { specTypeSchemas } from "@modelcontextprotocol/client";
import Ajv from "ajv/dist/2020";
import { expect } from "vitest";
import { REPOSITORY } from "../support/project";

// The official schemas are not ours to commit. Without them, the SDK's own schemas are the judge.
const folder = path.join(process.env.HOSTPACK_SHARED ?? path.join(REPOSITORY, "../shared"), "schemas");
const ajv = new Ajv({ strict: false, validateFormats: false });

/** What the official schema in `file` finds wrong with `value`: nothing, when that schema is not on this machine. */
export function officialErrors(file: string, value: unknown, pointer = "") {
  if (!fs.existsSync(path.join(folder, file))) return [];
  if (!ajv.getSchema(file)) ajv.addSchema(JSON.parse(fs.readFileSync(path.join(folder, file), "utf8")), file);
  return ajv.validate(file + pointer, value) ? [] : ajv.errors;
}

export function schemaErrors(era: string, type: string, value: unknown) {
  const { issues = [] } = specTypeSchemas[type]["~standard"].validate(value);
  return [...issues, ...officialErrors(`mcp-${era}.json`, value, `#/$defs/${type}`)];
}

const RESULT_TYPES = {
  initialize: "InitializeResult",
  ping: "EmptyResult",
  "server/discover": "DiscoverResult",
  "tools/list": "ListToolsResult",
  "tools/call": "CallToolResult",
};

/** Checks one message that a server sent in the course of a request for `method`. */
export function expectValid(era: string, method: string, message) {
  const checks = message.method
    ? [
        ["JSONRPCNotification", message],
        ["ProgressNotification", message],
      ]
    : message.error
      ? [["JSONRPCErrorResponse", message]]
      : [
          ["JSONRPCResultResponse", message],
          [RESULT_TYPES[method], message.result],
        ];
  const errors = checks.flatMap(([type, value]) => schemaErrors(era, type, value));
  expect(errors, JSON.stringify(message).slice(0, 300)).toEqual([]);
}
