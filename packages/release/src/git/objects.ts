import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type { BoxFile } from "@hostpack/core";
import type { Repository, TreeEntry } from "./repository";

/** The files that a commit writes, and as `undefined` those that it removes. */
export type Edits = Map<string, Pick<BoxFile, "data" | "executable"> | undefined>;

export function modeOf({ executable }: Pick<BoxFile, "executable">): string {
  return executable ? "100755" : "100644";
}

/** The id that git gives these bytes, in a repository whose ids are like `sample`. */
function blobId(data: Uint8Array, sample: string): string {
  const hash = createHash(sample.length === 64 ? "sha256" : "sha1");
  return hash.update(`blob ${data.length}\0`).update(data).digest("hex");
}

export function isStoredAs(file: Pick<BoxFile, "data" | "executable">, entry: TreeEntry | undefined): boolean {
  return entry?.mode === modeOf(file) && entry.id === blobId(file.data, entry.id);
}

export function indexInfo(entries: Iterable<readonly [string, TreeEntry | undefined]>, sample: string): string {
  const gone = { mode: "0", id: "0".repeat(sample.length) };
  return [...entries].map(([file, { mode, id } = gone]) => `${mode} ${id}\t${file}\0`).join("");
}

export function commitTree(
  repository: Repository,
  tree: string,
  { parents, message, sign }: { parents: readonly string[]; message: string; sign: boolean },
): Promise<string> {
  const flags = [...parents.flatMap((parent) => ["-p", parent]), ...(sign ? ["-S"] : [])];
  return repository.run(["commit-tree", ...flags, tree], { input: message });
}

/**
 * Makes a commit that no branch points to yet. The bytes go straight from memory into git, so no line-ending setting,
 * filter, ignore rule, commit hook or file system without exec bits can change them.
 */
export async function writeCommit(
  repository: Repository,
  { parent, edits, message, sign }: { parent?: string; edits: Edits; message: string; sign: boolean },
): Promise<string> {
  const blobs = [...edits.values()].flatMap((file) =>
    file ? [Buffer.from(`blob\ndata ${file.data.length}\n`), file.data, Buffer.from("\n")] : [],
  );
  await repository.run(["fast-import", "--quiet"], { input: Buffer.concat(blobs) });

  const sample = parent ?? (await repository.run(["hash-object", "--stdin"]));
  const entries = [...edits].map(
    ([name, file]) => [name, file && { mode: modeOf(file), id: blobId(file.data, sample) }] as const,
  );
  const index = path.join(repository.gitDir, "hostpack-index");
  const env = { GIT_INDEX_FILE: index };
  const clear = (): void => {
    for (const file of [index, `${index}.lock`]) fs.rmSync(file, { force: true });
  };
  clear();
  try {
    await repository.run(["read-tree", parent ?? "--empty"], { env });
    await repository.run(["update-index", "-z", "--index-info"], { env, input: indexInfo(entries, sample) });
    const tree = await repository.run(["write-tree"], { env });
    return await commitTree(repository, tree, { parents: parent ? [parent] : [], message, sign });
  } finally {
    clear();
  }
}

/** Makes an annotated tag's object. It takes the commit's own date, so any run or clone makes the same one. */
export async function writeTag(repository: Repository, name: string, commit: string): Promise<string> {
  const tagger = /^committer (.*)$/m.exec(await repository.run(["cat-file", "commit", commit]))?.[1];
  return repository.run(["mktag"], {
    input: `object ${commit}\ntype commit\ntag ${name}\ntagger ${tagger}\n\n${name}\n`,
  });
}
