import { DiagnosticError, error, isObject } from "@hostpack/core";
import { readJson } from "@hostpack/text";
import valid from "semver/functions/valid";
import * as z from "zod/mini";
import { boxHash } from "./hash";

// Every later hostpack must open what this one wrote. Within a format, only add fields that a reader may ignore.
export const RECORD_FORMAT = 1;

const text = z.string();
const texts = z.optional(z.array(text));
const schema = z.optional(z.record(text, z.unknown()));
const name = text.check(z.regex(/^[a-z\d][\w.-]*$/i));

function isPattern(source: string): boolean {
  try {
    return !!new RegExp(source);
  } catch {
    return false;
  }
}

const partShape = z.object({
  kind: text,
  name: text,
  /** Fingerprints: of what it says, of its description alone, and of its whole definition. */
  content: text,
  about: z.optional(text),
  definition: text,
  /** Absent: all. */
  hosts: texts,
  /** Its name in each host that has another for it. */
  aliases: z.optional(z.record(text, text)),
  arguments: texts,
  invocation: z.optional(text),
  /** A rule's. Absent: it is always on. */
  paths: texts,
  /** What a hook sees, or what an agent may use. Absent: all. */
  tools: texts,
  /** What a skill may use without asking. */
  allowedTools: texts,
  event: z.optional(text),
  /** A hook's matcher for each host that has one. */
  matchers: z.optional(z.record(text, text)),
  results: texts,
  onError: z.optional(text),
  background: z.optional(z.boolean()),
  effect: z.optional(text),
  openWorld: z.optional(z.boolean()),
  /** A resource's. */
  uri: z.optional(text),
  input: schema,
  output: schema,
});

const surfaceShape = z.object({
  parts: z.array(partShape),
  /** The name of the plugin's own server, when it has tools or resources. */
  server: z.optional(text),
  settings: z.record(text, z.record(text, z.unknown())),
  /** Fingerprints by label: of each thing that runs, and of all else that the author gives. */
  code: z.record(text, text),
  other: z.record(text, text),
  /** The version of each bundled package. */
  packages: z.record(text, text),
  /** Characters of standing context, by host. */
  context: z.record(text, z.number()),
});

const recordShape = z.object({
  format: z.literal(RECORD_FORMAT),
  plugin: name,
  version: text.check(z.refine((version) => valid(version) !== null)),
  /** The version of hostpack that built it. */
  hostpack: text,
  source: z.object({
    commit: text.check(z.regex(/^[\da-f]{40,64}$/)),
    folder: text,
    /** `.` when the source is in the marketplace's own repository; absent when it has no known address. */
    repository: z.optional(text),
  }),
  boxes: z.record(
    name,
    z.object({
      hash: text,
      files: z.record(text, text.check(z.regex(/^(644|755) [\da-f]{64}$/))),
      ownBranch: z.optional(z.boolean()),
      /** What `verify` must know of a host that is not built in, since it loads no adapter. */
      manifest: z.optional(text),
      hostFiles: z.optional(z.array(text.check(z.refine(isPattern)))),
    }),
  ),
  surface: surfaceShape,
});

export type ReleaseRecord = z.infer<typeof recordShape>;
export type Surface = z.infer<typeof surfaceShape>;
export type PartSurface = z.infer<typeof partShape>;
/** A build, described as a release of it would be. */
export type Snapshot = Omit<ReleaseRecord, "format" | "source">;

export function parseRecord(data: Uint8Array, file: string): ReleaseRecord {
  const refuse = (why: string): never => {
    const fix = "Restore it from the last release's tag. Only hostpack release should write it.";
    throw new DiagnosticError(error("record-invalid", `The release record is damaged: ${why}.`, fix, { file }));
  };
  let json: unknown;
  try {
    json = readJson(data, file);
  } catch {
    refuse("it is not JSON");
  }
  if (isObject(json) && typeof json.format === "number" && json.format > RECORD_FORMAT) {
    const message = `The release record has format ${json.format}, and this hostpack reads up to ${RECORD_FORMAT}.`;
    const fix = `Update hostpack${typeof json.hostpack === "string" ? ` to ${json.hostpack} or later` : ""}.`;
    throw new DiagnosticError(error("record-too-new", message, fix, { file }));
  }
  const fault = recordShape.safeParse(json).error?.issues[0];
  if (fault) refuse(`${fault.path.join(".") || "its content"} is missing or not valid`);
  const record = json as ReleaseRecord;
  for (const [box, { hash, files }] of Object.entries(record.boxes)) {
    if (boxHash(files) !== hash) refuse(`the hash of the ${box} box does not fit its list of files`);
  }
  return record;
}

export function haveSameBoxes(a: Pick<Snapshot, "boxes">, b: Pick<Snapshot, "boxes">): boolean {
  const names = Object.keys({ ...a.boxes, ...b.boxes });
  return names.every((box) => a.boxes[box]?.hash === b.boxes[box]?.hash);
}
