import fs from "node:fs";
import path from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { REPOSITORY } from "../support/project";

const DIST = path.join(REPOSITORY, "packages/hostpack/dist");
const ENTRIES = ["index", "api", "claude", "testing"].map((name) => path.join(DIST, `${name}.d.ts`));

const program = ts.createProgram([path.join(REPOSITORY, "tests/types/authoring.ts"), ...ENTRIES], {
  strict: true,
  noEmit: true,
  skipLibCheck: true,
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.Preserve,
  paths: { hostpack: [path.join(DIST, "index.d.ts")], "hostpack/*": [path.join(DIST, "*.d.ts")] },
});

test("right uses compile with the right types, and wrong ones do not", () => {
  const host = { getCanonicalFileName: String, getCurrentDirectory: () => REPOSITORY, getNewLine: () => "\n" };
  expect(ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), host)).toBe("");
});

test("every public name has JSDoc with an example", () => {
  const checker = program.getTypeChecker();
  const exported = ENTRIES.flatMap((file) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file) as ts.Node) as ts.Symbol),
  );
  const undocumented = exported.filter((symbol) => {
    const declared = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    return (
      !declared.getDocumentationComment(checker).length ||
      !declared.getJsDocTags().some(({ name }) => name === "example")
    );
  });
  expect(exported.length).toBeGreaterThan(50);
  expect(undocumented.map(({ name }) => name)).toEqual([]);
});

test("the public declarations have no any", () => {
  const found: string[] = [];
  for (const name of fs.readdirSync(DIST).filter((file) => file.endsWith(".d.ts"))) {
    const source = ts.createSourceFile(
      name,
      fs.readFileSync(path.join(DIST, name), "utf8"),
      ts.ScriptTarget.Latest,
      true,
    );
    const visit = (node: ts.Node) =>
      void (node.kind === ts.SyntaxKind.AnyKeyword ? found.push(node.parent.getText()) : ts.forEachChild(node, visit));
    visit(source);
  }
  expect(found).toEqual([]);
});
