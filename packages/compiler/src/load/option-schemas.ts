import { BOX_NAMES, EVENT_RESULTS, HOST_NAMES, type HostName, REFERENCE_KINDS, TOOL_KINDS } from "@hostpack/core";
import { type BlockKind, HOSTS } from "@hostpack/hosts";
import * as z from "zod/mini";

// What each definition may hold, once it has become JSON.

// Not destructured, which would keep all of Zod in the bundle.
const optional = z.optional;
const text = z.string().check(z.regex(/\S/, "it must not be empty"));
const texts = z.array(text);
const flag = optional(z.boolean());
const textMap = optional(z.record(z.string(), z.string()));
const object = z.record(z.string(), z.unknown());
const aFunction = z.object({ kind: z.literal("function") }, "it must be a function");

const kebabName = z
  .string()
  .check(
    z.regex(
      /^(?=.{1,64}$)[a-z\d]+([.-][a-z\d]+)*$/,
      "a name is up to 64 lower-case letters and digits, with single hyphens or dots between them",
    ),
  );
const serverName = z
  .string()
  .check(z.regex(/^[a-z\d][\w.-]*$/i, "a server's name has only letters, digits, _, . and -"));
const variableName = z.string().check(z.regex(/^[a-z_]\w*$/i, "it must be the name of an environment variable"));
const url = z.string().check(
  z.refine((given) => {
    // A placeholder may stand for the whole address.
    if (given.startsWith("${") || !URL.canParse(given)) return given.includes("${");
    const { protocol, hostname, username, hash } = new URL(given);
    const loopback = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
    return (protocol === "https:" || (protocol === "http:" && loopback)) && !username && !hash;
  }, "it must be an https URL (http only on loopback), with no user name and no #"),
);

function blocks(kind: BlockKind): Record<HostName, z.ZodMiniOptional<z.ZodMiniObject>> {
  const entries = HOST_NAMES.map((host) => [host, optional(HOSTS[host].blocks[kind] ?? z.strictObject({}))]);
  return Object.fromEntries(entries);
}

const hosts = optional(z.array(z.enum(HOST_NAMES)).check(z.minLength(1)));
const reference = z.object({ kind: z.literal("reference"), to: z.enum(REFERENCE_KINDS), name: text });
const selectors = z.array(
  z.union([
    z.enum(TOOL_KINDS),
    z.extend(reference, { to: z.literal("tool") }),
    z.strictObject({ server: text, tool: optional(text) }),
  ]),
);
const piece = z.union([
  z.string(),
  reference,
  z.object({ kind: z.literal("argument"), name: optional(text) }),
  z.object({ kind: z.literal("shell"), command: text }),
  z.object({ kind: z.literal("raw"), text: z.string() }),
]);
const bodyText = z.union(
  [z.string(), z.object({ kind: z.literal("text"), pieces: z.array(piece) })],
  "it must be a string or md`...`",
);
const prose = { description: text, body: optional(z.record(z.enum(BOX_NAMES), bodyText)), hosts };
const argumentNames = optional(z.array(z.string().check(z.regex(/^[a-z_][\w-]*$/i, "an argument's name is a word"))));
const check = optional(z.strictObject({ ignore: optional(texts), budget: optional(z.number().check(z.positive())) }));

export const EVENT_NAMES: readonly string[] = [
  ...Object.keys(EVENT_RESULTS),
  ...HOST_NAMES.flatMap((host) => HOSTS[host].ownEvents),
];

export const skillOptions = z.strictObject({
  ...prose,
  ...blocks("skill"),
  whenToUse: optional(text),
  invocation: optional(z.enum(["model", "user", "both"])),
  arguments: argumentNames,
  allowedTools: optional(selectors),
  evals: optional(z.strictObject({ shouldFire: optional(texts), shouldNotFire: optional(texts) })),
});

export const agentOptions = z.strictObject({ ...prose, ...blocks("agent"), tools: optional(selectors) });

export const commandOptions = z.strictObject({ ...prose, ...blocks("command"), arguments: argumentNames });

export const toolOptions = z.strictObject({
  ...blocks("tool"),
  hosts,
  description: text,
  title: optional(text),
  input: optional(object),
  output: optional(object),
  effect: z.enum(["read-only", "write", "destructive"]),
  openWorld: flag,
  idempotent: flag,
  needs: optional(z.array(z.literal("projectDir"))),
  run: aFunction,
});

export const hookOptions = z.strictObject({
  ...blocks("hook"),
  hosts,
  event: z.enum(EVENT_NAMES),
  tools: optional(selectors.check(z.minLength(1))),
  timeout: optional(z.number().check(z.positive(), z.maximum(86_400, "it is in seconds, and at most a day"))),
  onError: optional(z.enum(["deny", "ignore"])),
  resident: flag,
  repeat: flag,
  run: optional(aFunction),
  command: optional(text),
});

const anyServer = { ...blocks("mcpServer"), hosts };
const mcpServer = z.union([
  z.strictObject({
    ...anyServer,
    command: text,
    args: optional(z.array(z.string())),
    env: textMap,
    passEnv: optional(z.array(variableName)),
  }),
  z.strictObject({
    ...anyServer,
    url,
    transport: optional(z.enum(["http", "sse"])),
    headers: textMap,
    bearerTokenEnv: optional(variableName),
  }),
]);
const namespace = z
  .string()
  .check(z.regex(/^[a-z\d-]+(\.[a-z\d-]+)+$/i, "a namespace is a reversed domain, such as com.example"));

export const pluginOptions = z.strictObject({
  ...blocks("plugin"),
  name: kebabName,
  description: text,
  displayName: optional(text),
  icon: optional(text),
  boxes: optional(z.array(z.enum(BOX_NAMES)).check(z.minLength(1))),
  server: optional(z.strictObject({ name: optional(serverName), instructions: optional(text), url: optional(url) })),
  mcpServers: optional(z.record(serverName, mcpServer)),
  extensions: optional(z.record(namespace, object)),
  check,
});

export const marketplaceOptions = z.strictObject({
  name: kebabName,
  owner: z.union([text, z.strictObject({ name: text, email: optional(text), url: optional(text) })]),
  description: optional(text),
  plugins: texts.check(z.minLength(1)),
  check,
});

const described = { description: text, title: optional(text), required: flag };
const maybeNumber = optional(z.number());
const setting = z.discriminatedUnion(
  "type",
  [
    z.strictObject({
      ...described,
      type: z.literal("string"),
      default: optional(z.string()),
      options: optional(texts),
      secret: flag,
    }),
    z.strictObject({
      ...described,
      type: z.literal("number"),
      default: maybeNumber,
      min: maybeNumber,
      max: maybeNumber,
    }),
    z.strictObject({ ...described, type: z.literal("boolean"), default: flag }),
    z.strictObject({ ...described, type: z.literal("list"), default: optional(texts) }),
  ],
  'it must be "string", "number", "boolean" or "list"',
);

export const settingsOptions = z.record(
  z.string().check(z.regex(/^[a-z]\w*$/i, "a setting's key has only letters, digits and _")),
  setting,
);
