import * as z from "zod";

const map = z.record(z.string(), z.unknown());
const paths = z.union([z.string(), z.array(z.string())], "Give a path or a list of paths");
const pathOrInline = z.union(
  [z.string(), map, z.array(z.union([z.string(), map]))],
  "Give a path, an object or a list of them",
);

const setting = z
  .strictObject({
    type: z.enum(["string", "number", "boolean", "directory", "file"]),
    title: z.string(),
    description: z.string(),
    default: z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]).optional(),
    required: z.boolean().optional(),
    sensitive: z.boolean().optional(),
    multiple: z.boolean().optional(),
    options: z.array(z.unknown()).optional(),
    min: z.number().optional(),
    max: z.number().optional(),
  })
  .refine(
    ({ options, type, multiple, sensitive }) => !options || (type === "string" && !multiple && !sensitive),
    'Give "options" only to a string that is neither multiple nor sensitive',
  )
  .refine(
    ({ options, default: value }) => !options || value === undefined || options.includes(value),
    'Make "default" one of "options"',
  );
const dependency = z.union(
  [z.string().regex(/^[\w.-]+(?:@.+)?$/), z.object({ name: z.string() })],
  "Give name, name@marketplace or an object with a name",
);
export const inlineCommand = z
  .object({ source: z.string().optional(), content: z.string().optional() })
  .refine(
    ({ source, content }) => (source === undefined) !== (content === undefined),
    'Give either "source" or "content"',
  );

/** With another shape these are ignored, and the plugin still loads. */
export const LENIENT_FIELDS = {
  engines: z.object({
    "claude-code": z
      .string()
      .regex(/^(?:[\s<>=~^|*xXv.\d]|[-+][\w.]*)+$/)
      .optional(),
  }),
  network: z.object({ hosts: z.array(z.string()) }),
  metadata: map,
};

export const person = z.object({ name: z.string().min(1), email: z.string().optional(), url: z.string().optional() });

/** With a fault in these the validator fails, and the plugin still installs and loads. */
export const descriptiveFields = z
  .object({
    description: z.string(),
    displayName: z.string(),
    author: person,
    homepage: z.url(),
    repository: z.string(),
    license: z.string(),
    keywords: z.array(z.string()),
  })
  .partial();

/** The other fields of a manifest. A marketplace entry may have both kinds. */
export const manifestFields = z
  .object({
    version: z.string(),
    defaultEnabled: z.boolean(),
    dependencies: z.array(dependency),
    settings: map,
    workflows: paths,
    userConfig: z.record(
      z.string().regex(/^[A-Za-z_]\w*$/),
      setting,
      "Use only letters, digits and _ in a setting's key",
    ),
    skills: paths,
    agents: paths,
    outputStyles: paths,
    commands: pathOrInline,
    hooks: pathOrInline,
    mcpServers: pathOrInline,
    lspServers: pathOrInline,
  })
  .partial()
  .extend({ name: z.string().min(1) });

export const MANIFEST_KEYS = [
  ...Object.keys({ ...descriptiveFields.shape, ...manifestFields.shape }),
  ...[
    "$schema",
    "metadata",
    "icon",
    "documentationUrl",
    "supportUrl",
    "privacyPolicyUrl",
    "termsOfServiceUrl",
    "engines",
  ],
  ...["network", "channels", "types", "binaries", "experimental", "monitors", "themes"],
];
