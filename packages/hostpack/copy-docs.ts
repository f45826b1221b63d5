import fs from "node:fs";
import path from "node:path";

const LINK = /(!?)\[([^\]]*)\]\((?!https?:|#)([^)#]+)(#[^)]*)?\)/g;

/** Copies the repository's README and docs/ into one folder. A link to anything else keeps only its text. */
export function copyDocs(repository: string, to: string): void {
  const pages = fs.readdirSync(path.join(repository, "docs"), { recursive: true, encoding: "utf8" });
  const places = new Map([["README.md", "README.md"]]);
  for (const page of pages.filter((name) => name.endsWith(".md")).map((name) => name.replaceAll(path.sep, "/")))
    places.set(`docs/${page}`, page);

  fs.rmSync(to, { recursive: true, force: true });
  for (const [source, place] of places) {
    const relink = (_link: string, image: string, label: string, file: string, anchor = ""): string => {
      const target = places.get(path.posix.join(source, "..", file));
      if (!target) return image ? "" : label;
      return `[${label}](${path.posix.relative(path.posix.dirname(place), target)}${anchor})`;
    };
    // Every second piece is a block of code.
    const pieces = fs.readFileSync(path.join(repository, source), "utf8").split(/(^```[\s\S]*?^```)/m);
    const text = pieces.map((piece, index) => (index % 2 ? piece : piece.replace(LINK, relink))).join("");
    fs.mkdirSync(path.dirname(path.join(to, place)), { recursive: true });
    fs.writeFileSync(path.join(to, place), text);
  }
}
