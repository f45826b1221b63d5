import type { Diagnostic } from "@hostpack/core";

import type { PartSource } from "../parts/part-kind";
import type { RecordData } from "./evaluator/protocol";
import type { Loading } from "./loading";

// One file may export a record of parts, named by its keys. Only running the file shows that.

export const RECORD_KINDS: readonly string[] = ["hook", "tool", "resource"];

function membersOf(
  definitions: Loading["definitions"],
  { kind, code = "" }: PartSource,
): RecordData["members"] | undefined {
  const data: Partial<RecordData> = Object(definitions.get(code));
  return RECORD_KINDS.includes(kind) && data.kind === "record" ? data.members : undefined;
}

/** The parts, with those of each record in place of its file. */
export function withRecordsOpened(parts: readonly PartSource[], definitions: Loading["definitions"]): PartSource[] {
  return parts.flatMap((part) => {
    const members = membersOf(definitions, part);
    return members ? Object.keys(members).map((name) => ({ ...part, name, inRecord: true })) : [part];
  });
}

export function inMember(member: string | undefined, diagnostic: Diagnostic): Diagnostic {
  return member === undefined ? diagnostic : { ...diagnostic, message: `In "${member}": ${diagnostic.message}` };
}

/** Lets `load` see a record's part as if it were alone in its file. */
export async function loadMember<T>(
  loading: Loading,
  source: PartSource,
  load: (alone: Loading) => T,
): Promise<Awaited<T>> {
  const definition = membersOf(loading.definitions, source)?.[source.name];
  const diagnostics: Diagnostic[] = [];
  const part = await load({ ...loading, diagnostics, definitions: new Map([[source.code as string, definition]]) });
  loading.diagnostics.push(...diagnostics.map((each) => inMember(source.name, each)));
  return part;
}
