import { BOX_NAMES } from "@hostpack/core/names";
import { type CommandSpec, JSON_FLAG } from "./command";

/** Every command, in the order of the help. */
export const COMMANDS: Record<string, CommandSpec> = {
  // Start

  // Build
  build: {
    summary: "Build the boxes into dist/",
    positionals: ["[dir]"],
    flags: {
      box: { type: "string", value: "BOX", multiple: true, choices: BOX_NAMES, help: "Build only this box" },
      out: { type: "string", value: "DIR", help: "Write there and not to dist/" },
      json: JSON_FLAG,
    },
    load: () => import("./commands/build"),
  },

  // Check
  check: {
    summary: "Find what a host would refuse or lose, in a source tree or any plugin folder",
    positionals: ["[dir]"],
    flags: {
      level: {
        type: "string",
        value: "LEVEL",
        choices: ["install", "directory"],
        help: "Must it work, or be listed too",
      },
      strict: { type: "boolean", help: "Fail on warnings too" },
      against: {
        type: "string",
        value: "DIR",
        multiple: true,
        help: "Compare skills and servers with those plugins too",
      },
      ignore: {
        type: "string",
        value: "CODE",
        multiple: true,
        help: "Leave out the warnings and notes with this code",
      },
      "read-only": { type: "boolean", help: "Run no code, even where there is a hostpack.config.ts" },
      json: JSON_FLAG,
    },
    load: () => import("./commands/check"),
  },

  // Inspect

  // Try

  // Serve

  // Publish

  // Bring in
};
