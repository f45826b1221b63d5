import path from "node:path";
import { DiagnosticError, error } from "@hostpack/core";
import { Repository, type TreeEntry } from "./git/repository";
import { pluginOfRecord, recordPath } from "./layout";
import { parseRecord, type ReleaseRecord } from "./record/record";

/** The checkout that `--to` names. Hosts look for catalogues only at a repository's root. */
export async function openCheckout(to: string): Promise<Repository> {
  const dir = path.resolve(to);
  const repository = await Repository.find(dir);
  if (repository?.relative(dir) === "") return repository;
  const [message, fix] = repository
    ? [`${dir} is inside the checkout ${repository.root}, and not the root of one.`, "Give a checkout's root."]
    : [`${dir} is not a git checkout.`, "Clone the marketplace there, or start one with: git init"];
  throw new DiagnosticError(error("repository-unfit", message, fix));
}

/** A marketplace as its last commit has it, which is what hosts get. */
export class Published {
  private constructor(
    readonly repository: Repository,
    /** Absent before the first commit. */
    readonly head: string | undefined,
    readonly tree: ReadonlyMap<string, TreeEntry>,
  ) {}

  static async read(repository: Repository): Promise<Published> {
    const head = await repository.commitOf("HEAD");
    return new Published(repository, head, await repository.tree(head));
  }

  async file(file: string): Promise<Buffer | undefined> {
    const entry = this.tree.get(file);
    return entry && this.repository.bytes(["cat-file", "blob", entry.id]);
  }

  filesUnder(folder: string): string[] {
    return [...this.tree.keys()].filter((file) => file.startsWith(`${folder}/`));
  }

  /** The plugins that hostpack has released here. */
  plugins(): string[] {
    return [...this.tree.keys()].flatMap((file) => pluginOfRecord(file) ?? []);
  }

  async record(plugin: string): Promise<ReleaseRecord | undefined> {
    const data = await this.file(recordPath(plugin));
    return data && parseRecord(data, recordPath(plugin));
  }
}
