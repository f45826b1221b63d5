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

  // Inspect

  // Try

  // Serve

  // Publish

  // Bring in
};
