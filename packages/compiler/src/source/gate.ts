import fs from "node:fs";
import path from "node:path";
import { type BoxFile, type Diagnostic, DiagnosticError, error, LIMITS, warning } from "@hostpack/core";
import { toPosix } from "./paths";
import { credentialsFile, searchableText, secretsIn } from "./secrets";

const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n(ext-.*\r?\n)*oid sha256:/;
const LFS_POINTER_BYTES = 1024;
const IN_PACKAGE = /(^|[\\/])node_modules[\\/]/;

export function overLimit(file: string, message = `${file} is over the limit of 16 MB for one file.`): DiagnosticError {
  const fix = "Make it smaller, or fetch the data when it is needed.";
  return new DiagnosticError(error("limit-exceeded", message, fix, { file }));
}

/** The bytes of a file that is to be copied or bundled. Throws for one that is too large, or only stands for the file. */
export function readAdmitted(dir: string, absolute: string): Buffer {
  const file = toPosix(path.relative(dir, absolute));
  if (fs.statSync(absolute).size > LIMITS.fileBytes) throw overLimit(file);
  const data = fs.readFileSync(absolute);
  if (data.length > LFS_POINTER_BYTES || !LFS_POINTER.test(data.toString())) return data;
  const message = `${file} is a Git LFS pointer, and not the file that it stands for.`;
  throw new DiagnosticError(error("checkout-incomplete", message, "Install Git LFS, and run: git lfs pull", { file }));
}

export function missingSubmodule(file: string): Diagnostic {
  const message = `${file} is a git submodule that is not checked out, so its files would be missing.`;
  return error("checkout-incomplete", message, "Run: git submodule update --init --recursive", { file });
}

/** What one plugin's boxes are made from passes here, whether it is copied or imported. */
export class Gate {
  readonly diagnostics: Diagnostic[] = [];
  /** The findings that stop a release. A build only warns of them, and `check.ignore` does not lift them. */
  readonly secrets: Diagnostic[] = [];
  private allowed: readonly string[] = [];
  /** By real path, as the author knows them. */
  private readonly entered = new Map<string, string>();
  private readonly imported = new Set<string>();

  constructor(private readonly dir: string) {}

  /** Takes the config's `allowSecrets`. */
  allow(files: readonly string[]): void {
    this.allowed = files.map((file) => path.posix.normalize(file.replaceAll("\\", "/")).normalize());
  }

  /** False for a file of credentials, which stays behind. */
  admitCopy(file: string, real: string, data: Uint8Array): boolean {
    const names = new Set([path.basename(file), path.basename(real)]);
    const verdicts = this.isAllowed(file) ? [] : [...names].flatMap((name) => credentialsFile(name, data) ?? []);
    if (!verdicts.length) {
      this.entered.set(real, file);
      return true;
    }
    const fix = "Move it out of the plugin, or list it in the config's allowSecrets if every user may have it.";
    const withheld = warning("secret-withheld", `${file} looks like a secret, and was not shipped.`, fix, { file });
    this.diagnostics.push(withheld);
    // Users must not lose a file that the plugin may need, so its author decides.
    if (!verdicts.includes("certain")) this.secrets.push(withheld);
    return false;
  }

  /** Takes the real paths that the bundler read. Credentials cannot stay behind here, since code depends on them. */
  admitImports(files: Iterable<string>): void {
    for (const real of files) {
      if (this.imported.has(real)) continue;
      this.imported.add(real);
      if (IN_PACKAGE.test(path.relative(this.dir, real))) continue;
      const file = this.nameOf(real);
      this.entered.set(real, file);
      if (credentialsFile(path.basename(real), fs.readFileSync(real)))
        this.report(file, `${file} looks like a secret, and importing it puts it in the boxes.`);
    }
  }

  /** Judges the finished boxes, where a secret shows however it came in. */
  review(files: readonly BoxFile[], configFile: string): void {
    const shipped = [...new Map(files.map(({ data, source }) => [data, source ?? configFile]))].flatMap(
      ([data, maker]) => secretsIn(searchableText(data)).map(({ kind, value }) => ({ kind, value, maker })),
    );
    const sources = [...shipped.map(({ maker }) => path.join(this.dir, maker)), ...this.imported];
    const traced = shipped.length
      ? this.trace(new Set(shipped.map(({ value }) => value)), new Set(sources))
      : undefined;
    for (const { kind, maker } of shipped.filter(({ value }) => !traced?.has(value)))
      this.report(maker, `What ${maker} puts in the boxes holds what looks like ${kind}.`);
    // Markdown parts are read, and neither copied nor imported.
    for (const source of new Set(files.map((file) => file.source))) {
      if (source && /\.(md|hbs)$/i.test(source)) this.entered.set(fs.realpathSync(path.join(this.dir, source)), source);
    }
  }

  /** The real paths that the boxes are made from, once they have been reviewed. */
  sources(): string[] {
    return [...this.entered.keys()];
  }

  /** Reports each source that holds one of the values, and gives those that it found. Code has computed the rest. */
  private trace(values: ReadonlySet<string>, sources: ReadonlySet<string>): Set<string> {
    const traced = new Set<string>();
    for (const real of sources) {
      const file = this.nameOf(real);
      const held = secretsIn(searchableText(fs.readFileSync(real))).filter(({ value }) => values.has(value));
      for (const { value } of held) traced.add(value);
      const [first] = held;
      if (first)
        this.report(file, `${file} holds what looks like ${first.kind}, which every user would get.`, first.line);
    }
    return traced;
  }

  private report(file: string, message: string, line?: number): void {
    if (this.isAllowed(file) || this.hasReported(file)) return;
    const fix = "Take such values from defineSettings. If every user may have it, list the file in allowSecrets.";
    const shipped = warning("secret-shipped", message, fix, { file, line });
    this.diagnostics.push(shipped);
    this.secrets.push(shipped);
  }

  reportIgnored(ignored: ReadonlySet<string>): void {
    for (const [real, file] of this.entered) {
      if (!ignored.has(real) || IN_PACKAGE.test(file) || this.isAllowed(file) || this.hasReported(file)) continue;
      const message = `Git ignores ${file}, yet the boxes are made from it.`;
      const fix = "Commit it, or take it out of the plugin if it is private.";
      this.diagnostics.push(warning("file-uncommitted", message, fix, { file }));
    }
  }

  private nameOf(real: string): string {
    return toPosix(path.relative(this.dir, real));
  }

  private isAllowed(file: string): boolean {
    return this.allowed.includes(file.normalize());
  }

  private hasReported(file: string): boolean {
    return this.secrets.some((each) => each.file === file);
  }
}
