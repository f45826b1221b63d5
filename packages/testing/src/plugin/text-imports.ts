import fs from "node:fs";
import { decodeText } from "@hostpack/text";

/**
 * A Vitest plugin that gives an import of a `.md` or `.txt` file, or one with `?raw`, the text that the build gives it.
 * @example export default defineConfig({ plugins: [textImports()] });
 */
export function textImports(): { name: string; enforce: "pre"; load(id: string): string | undefined } {
  return {
    name: "hostpack-text-imports",
    enforce: "pre",
    load(id) {
      if (!/(\.md|\.txt|\?raw)$/.test(id)) return undefined;
      const file = id.replace(/\?raw$/, "");
      return `export default ${JSON.stringify(decodeText(fs.readFileSync(file), file))};`;
    },
  };
}
