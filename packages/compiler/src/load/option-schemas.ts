import { type HostName, REFERENCE_KINDS, TOOL_KINDS } from "@hostpack/core";
import type { BlockKind, Host } from "@hostpack/host-kit";
import * as z from "zod/mini";
import type { HostSet } from "../hosts";

// What a config may hold once it has become JSON, and the pieces that the parts' schemas share.

// Not destructured, which would keep all of Zod in the bundle.
const optional = z.optional;
export const text = z.string().check(z.regex(/\S/, "it must not be empty"));
export const texts = z.array(text);
export const flag = optional(z.boolean());
const textMap = optional(z.record(z.string(), z.string()));
export const object = z.record(z.string(), z.unknown());
export const aFunction = z.object({ kind: z.literal("function") }, "it must be a function");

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
export const url = z.string().check(
  z.refine((given) => {
    // A placeholder may stand for the whole address.
    if (given.startsWith("${") || !URL.canParse(given)) return given.includes("${");
    const { protocol, hostname, username, hash } = new URL(given);
    const loopback = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
    return (protocol === "https:" || (protocol === "http:" && loopback)) && !username && !hash;
  }, "it must be an https URL (http only on loopback), with no user name and no #"),
);

/** One block for each host. Their types are not known here. */
function blockOptions({ all }: HostSet, kind: BlockKind): object {
  const blockOf = ({ blocks }: Host): z.ZodMiniType => (blocks?.[kind] as z.ZodMiniType) ?? z.strictObject({});
  return Object.fromEntries(all.map((host) => [host.name, optional(blockOf(host))]));
}

/** The options that every part has: `hosts`, and the hosts' blocks. */
export function hostOptions(hosts: HostSet, kind: BlockKind): { hosts: z.ZodMiniOptional<z.ZodMiniType<HostName[]>> } {
  return { ...blockOptions(hosts, kind), hosts: optional(z.array(z.enum(hosts.names)).check(z.minLength(1))) };
}

/** A schema depends on the project's hosts, and is too slow to make again for each of a thousand parts. */
export function perHostSet<Schema>(make: (hosts: HostSet) => Schema): (hosts: HostSet) => Schema {
  const made = new WeakMap<HostSet, Schema>();
  return (hosts) => {
    if (!made.has(hosts)) made.set(hosts, make(hosts));
    return made.get(hosts) as Schema;
  };
}
const reference = z.object({ kind: z.literal("reference"), to: z.enum(REFERENCE_KINDS), name: text });
export const selectors = z.array(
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
export const prose = { description: text, body: optional(z.record(z.string(), bodyText)) };
export const argumentNames = optional(
  z.array(z.string().check(z.regex(/^[a-z_][\w-]*$/i, "an argument's name is a word"))),
);
const check = optional(z.strictObject({ ignore: optional(texts), budget: optional(z.number().check(z.positive())) }));

const mcpServer = (anyServer: ReturnType<typeof hostOptions>) =>
  z.union([
    z.strictObject({
      ...anyServer,
      command: text,
      args: optional(z.array(z.string())),
      env: textMap,
      passEnv: optional(z.array(variableName)),
      cwd: optional(z.literal("project")),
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

export const useOption = z.array(z.union([text, z.strictObject({ from: text, except: optional(texts) })]));

export const pluginOptions = perHostSet((hosts) =>
  z.strictObject({
    ...blockOptions(hosts, "plugin"),
    name: kebabName,
    description: text,
    displayName: optional(text),
    icon: optional(text),
    boxes: optional(z.array(z.enum(hosts.boxNames)).check(z.minLength(1))),
    server: optional(z.strictObject({ name: optional(serverName), instructions: optional(text), url: optional(url) })),
    mcpServers: optional(z.record(serverName, mcpServer(hostOptions(hosts, "mcpServer")))),
    extensions: optional(z.record(namespace, object)),
    use: optional(useOption),
    allowSecrets: optional(texts),
    markdownSpeaks: optional(z.literal("claude")),
    whenNodeIsMissing: optional(z.enum(["deny", "warn"])),
    check,
  }),
);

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
