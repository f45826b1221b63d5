import { PART_KINDS, TEMPLATE_NAMES } from "../scaffold/templates";
import { type CommandSpec, type Flag, JSON_FLAG } from "./command";

const HOST_FLAG: Flag = {
  type: "string",
  value: "HOST",
  multiple: true,
  takesNames: true,
  help: "Only this host, such as claude",
};
const PLUGIN_FLAG: Flag = { type: "string", value: "NAME", help: "Only this plugin of a marketplace" };
const BUILD_FOR_FLAG: Flag = {
  ...HOST_FLAG,
  help: "Build for this host, such as cursor. Repeatable (default claude, codex, copilot)",
};
const HOST_FLAGS: Record<string, Flag> = {
  host: HOST_FLAG,
  plugin: PLUGIN_FLAG,
  out: { type: "string", value: "DIR", help: "Use this folder for the build, in place of dist/" },
  timeout: { type: "string", value: "SECONDS", help: "Stop a host's command after this long (default 60)" },
};

/** Every command, in the order of the help. */
export const COMMANDS: Record<string, CommandSpec> = {
  init: {
    summary: "Start a project from a template",
    positionals: ["[dir]"],
    flags: {
      template: { type: "string", value: "T", choices: TEMPLATE_NAMES, help: "What to start from" },
      host: BUILD_FOR_FLAG,
      name: { type: "string", value: "NAME", help: "The plugin's name, if not the folder's" },
      description: { type: "string", value: "TEXT", help: "What the plugin is for" },
      author: { type: "string", value: "TEXT", help: "Who makes it, if not git's user.name" },
      "package-manager": { type: "string", value: "PM", choices: ["npm", "pnpm"], help: "Install and run CI with" },
      yes: { type: "boolean", help: "Ask nothing, and take the defaults" },
      "no-install": { type: "boolean", help: "Do not install the dependencies" },
      json: JSON_FLAG,
    },
    load: () => import("./commands/init"),
  },
  add: {
    summary: `Add a ${PART_KINDS.join(", ")} or plugin`,
    positionals: ["<kind>", "<name>"],
    flags: {
      description: { type: "string", value: "TEXT", help: "What it does, and when to use it" },
      event: { type: "string", value: "EVENT", help: "A hook's event, if not PreToolUse" },
      template: {
        type: "string",
        value: "T",
        choices: TEMPLATE_NAMES.filter((name) => name !== "marketplace"),
        help: "What a marketplace's new plugin starts from",
      },
      json: JSON_FLAG,
    },
    load: () => import("./commands/add"),
  },

  build: {
    summary: "Build the boxes into dist/",
    positionals: ["[dir]"],
    flags: {
      box: {
        type: "string",
        value: "BOX",
        multiple: true,
        takesNames: true,
        help: "Build only this box, such as claude",
      },
      out: { type: "string", value: "DIR", help: "Write to this folder, in place of dist/" },
      json: JSON_FLAG,
    },
    load: () => import("./commands/build"),
  },

  check: {
    summary: "Find what a host would refuse or lose, in a source tree or any plugin folder",
    positionals: ["[dir]"],
    flags: {
      level: {
        type: "string",
        value: "LEVEL",
        choices: ["install", "directory"],
        help: "Check for installing, or also for a public directory",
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
      run: { type: "boolean", help: "Also start each server and fire each hook. This runs the plugin's code" },
      json: JSON_FLAG,
    },
    load: () => import("./commands/check"),
  },

  inspect: {
    summary: "Show what loads when, what it costs in context, and whose code runs",
    positionals: ["[dir]"],
    flags: {
      html: { type: "string", value: "FILE", help: "Write it as one self-contained page too" },
      plugin: { type: "string", value: "NAME", help: "Show only this plugin of a marketplace" },
      full: { type: "boolean", help: "Add each command, each note and the exact text" },
      "read-only": { type: "boolean", help: "Run no code, even where there is a hostpack.config.ts" },
      json: JSON_FLAG,
    },
    load: () => import("./commands/inspect"),
  },

  dev: {
    summary: "Build on every change, and say how each host picks it up",
    positionals: ["[dir]"],
    flags: {
      install: { type: "boolean", help: "Also install, and keep up to date any copy that a host runs" },
      ...HOST_FLAGS,
      json: { type: "boolean", help: "Print one line of JSON for each build" },
    },
    load: () => import("./commands/dev"),
  },
  install: {
    summary: "Build, and install in the hosts on this machine",
    positionals: ["[dir]"],
    flags: {
      ...HOST_FLAGS,
      replace: {
        type: "boolean",
        help: "Take the place of a marketplace or plugin of the same name from another source",
      },
      "dry-run": { type: "boolean", help: "Print the hosts' commands, and change nothing" },
      json: JSON_FLAG,
    },
    load: () => import("./commands/install"),
  },
  uninstall: {
    summary: "Remove the build from the hosts, and keep its data",
    positionals: ["[dir]"],
    flags: {
      ...HOST_FLAGS,
      "dry-run": { type: "boolean", help: "Print the hosts' commands, and change nothing" },
      json: JSON_FLAG,
    },
    load: () => import("./commands/uninstall"),
  },
  doctor: {
    summary: "Say why the plugin does not work on this machine",
    positionals: ["[dir]"],
    flags: { ...HOST_FLAGS, json: JSON_FLAG },
    load: () => import("./commands/doctor"),
  },
  logs: {
    summary: "Show the installed plugin's failures and what it has logged",
    positionals: ["[dir]"],
    flags: {
      host: HOST_FLAG,
      plugin: PLUGIN_FLAG,
      follow: { type: "boolean", help: "Keep running, and show new entries as they come" },
      json: JSON_FLAG,
    },
    load: () => import("./commands/logs"),
  },

  eval: {
    summary: "Measure whether the skills fire on the right prompts, with your own model",
    positionals: ["[dir]"],
    flags: {
      host: { type: "string", value: "HOST", takesNames: true, help: "The host to run the prompts in (required)" },
      "base-url": { type: "string", value: "URL", help: "The address of your model's API (required)" },
      model: { type: "string", value: "NAME", help: "The model that chooses among the skills (required)" },
      "key-env": { type: "string", value: "NAME", help: "The environment variable that holds your API key" },
      skill: { type: "string", value: "NAME", multiple: true, help: "Try only this skill's prompts" },
      alongside: {
        type: "string",
        value: "DIR",
        multiple: true,
        help: "Also install this built plugin, so that its skills compete",
      },
      runs: { type: "string", value: "N", help: "Runs of each prompt (default 5)" },
      threshold: { type: "string", value: "SHARE", help: "The share of runs that must go right (default 0.8)" },
      "max-turns": { type: "string", value: "N", help: "Replies of the model in one run (default 4)" },
      jobs: { type: "string", value: "N", help: "Runs at a time (default 2)" },
      timeout: { type: "string", value: "SECONDS", help: "The limit for one run (default 180)" },
      json: JSON_FLAG,
    },
    load: () => import("./commands/eval"),
  },

  serve: {
    summary: "Serve the plugin's tools over HTTP on loopback, at /mcp",
    positionals: ["[dir]"],
    flags: {
      port: { type: "string", value: "N", help: "Listen on this port (default 8787); 0 picks a free one" },
      host: { type: "string", value: "ADDRESS", help: "Listen on this address (default 127.0.0.1)" },
      "allow-anonymous": { type: "boolean", help: "Serve other machines even with no token and no authorize.ts" },
      plugin: { type: "string", value: "NAME", help: "Which plugin of a marketplace to serve" },
      json: JSON_FLAG,
    },
    load: () => import("./commands/serve"),
  },

  diff: {
    summary: "Say what changed for users since the last release",
    positionals: ["[dir]"],
    flags: {
      plugin: { type: "string", value: "NAME", multiple: true, help: "Compare only this plugin" },
      to: { type: "string", value: "DIR", help: "Compare with the release in this marketplace checkout" },
      changeset: { type: "boolean", help: "Write a changeset with the smallest bump that fits" },
      json: JSON_FLAG,
    },
    load: () => import("./commands/diff"),
  },
  release: {
    summary: "Build, check and publish through git",
    positionals: ["[dir]"],
    flags: {
      plugin: { type: "string", value: "NAME", multiple: true, help: "Release only this plugin" },
      to: { type: "string", value: "DIR", help: "Release into this checkout of another marketplace" },
      "dry-run": { type: "boolean", help: "Print the plan and change nothing" },
      push: { type: "boolean", help: "Send the commit and its tags to the remote" },
      "allow-small-bump": { type: "boolean", help: "Accept a smaller bump than hostpack diff asks for" },
      json: JSON_FLAG,
    },
    load: () => import("./commands/release"),
  },
  verify: {
    summary: "Compare a published or installed box with its release record",
    positionals: ["[dir]"],
    flags: {
      from: { type: "string", value: "DIR", help: "The marketplace checkout that holds the box's record" },
      json: JSON_FLAG,
    },
    load: () => import("./commands/verify"),
  },
  team: {
    summary: "Give the released plugin to everyone who clones a repository",
    positionals: ["<repository folder>"],
    flags: {
      from: { type: "string", value: "URL", help: "The marketplace's git URL, if not the plugin's own remote" },
      remove: { type: "boolean", help: "Take the plugin out of the repository's settings again" },
      host: HOST_FLAG,
      plugin: { ...PLUGIN_FLAG, multiple: true },
      "dry-run": { type: "boolean", help: "Print the plan and change nothing" },
      json: JSON_FLAG,
    },
    load: () => import("./commands/team"),
  },

  import: {
    summary: "Turn an existing plugin, marketplace or skill into a project",
    positionals: ["<plugin folder>", "<new dir>"],
    flags: { host: BUILD_FOR_FLAG, json: JSON_FLAG },
    load: () => import("./commands/import"),
  },
};
