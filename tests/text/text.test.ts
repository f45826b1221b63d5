import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { DiagnosticError } from "../../packages/core/src/index";
import { decodeText } from "../../packages/text/src/decode";
import { readMarkdown, writeMarkdown } from "../../packages/text/src/frontmatter";
import { jsonLines, readJson, writeJson } from "../../packages/text/src/json";

const read = (text) => readMarkdown(Buffer.from(text), "SKILL.md");
const keys = (yaml) => read(`---\n${yaml}\n---\nBody\n`);
function failure(action) {
  try {
    action();
  } catch (thrown) {
    if (thrown instanceof DiagnosticError) return thrown.diagnostics[0];
    throw thrown;
  }
  throw new Error("It did not fail");
}

describe("decodeText", () => {
  const clean = "---\nname: café\n---\n“Go” – now €5\n";
  const utf16 = (text) => Buffer.from(text, "utf16le");
  test.each(
    Object.entries({
      BOM: Buffer.from(`\ufeff${clean}`),
      CRLF: Buffer.from(clean.replaceAll("\n", "\r\n")),
      CR: Buffer.from(clean.replaceAll("\n", "\r")),
      "UTF-16LE with a BOM": utf16(`\ufeff${clean}`),
      "UTF-16BE with a BOM": utf16(`\ufeff${clean}`).swap16(),
      "UTF-16LE": utf16(clean),
      "UTF-16BE": utf16(clean).swap16(),
      "Windows-1252": Buffer.from("---\nname: caf\xe9\n---\n\x93Go\x94 \x96 now \x805\n", "latin1"),
    }),
  )("reads %s", (_, data) => expect(decodeText(data, "a.md")).toBe(clean));

  test.each([
    ["binary", Buffer.from("ab\nc\0d")],
    ["two encodings", Buffer.concat([Buffer.from("café\n"), Buffer.from("caf\xe9", "latin1")])],
    ["Windows-1251", Buffer.from("a\n\xcf\xf0\xe8\xe2\xe5\xf2", "latin1")],
    ["cut UTF-16", utf16("\ufeffa\nbc").subarray(0, -1)],
  ])("refuses %s, with the line", (_, data) => {
    expect(failure(() => decodeText(data, "a.md"))).toMatchObject({ code: "not-text", file: "a.md", line: 2 });
  });
});

describe("JSON", () => {
  test.each([
    ['{\n"a": 1,\n}', 2, /comma after the last/],
    ['{"a": [\n1,\n]}', 2, /comma after the last/],
    ['{\n// note\n"a": 1}', 2, /comment/],
    ['{\n\n"a": “b”}', 3, /straight/],
    ['{\n"a": "C:\\Users"}', 2, /backslash/],
    ['{\n"a": 1\n"b": 2}', 3, /missing comma/],
    ['{\n"a": [\n', 2, /ends too soon/],
    ["", 1, /empty/],
    ["[".repeat(129) + "]".repeat(129), undefined, /Flatten/],
    ["```json\n{}\n```", 1, /code fence/],
  ])("explains %j", (text, line, fix) => {
    const found = failure(() => readJson(Buffer.from(text), "a.json"));
    expect([found.code, found.line, found.fix]).toEqual(["json-invalid", line, expect.stringMatching(fix)]);
  });

  test("reads UTF-16, writes two spaces, and finds a value's line", () => {
    const text = writeJson(readJson(Buffer.from('\ufeff{"a":[1,{"b":2}]}', "utf16le"), "a.json"));
    expect(text).toBe('{\n  "a": [\n    1,\n    {\n      "b": 2\n    }\n  ]\n}\n');
    expect([["a", 1, "b"], ["a", 7], []].map(jsonLines(text))).toEqual([5, 2, 1]);
  });
});

describe("readMarkdown", () => {
  test.each([
    ['description: Use when: the user says "go" # now', { description: 'Use when: the user says "go" # now' }],
    ["description: Fixes issue #12", { description: "Fixes issue #12" }],
    ["argument-hint: [file] [line]", { "argument-hint": "[file] [line]" }],
    ["argument-hint: [file]", { "argument-hint": "[file]" }],
    ['description: "Go" or "stop"', { description: '"Go" or "stop"' }],
    ['description: "Say "go" now"', { description: 'Say "go" now' }],
    ["description: 'It's here'", { description: "It's here" }],
    ["description: `x` does it", { description: "`x` does it" }],
    ["description: **Bold** start", { description: "**Bold** start" }],
    ["description: Use when:\n  asked\n\n  twice\nname: a", { description: "Use when: asked\ntwice", name: "a" }],
    ["description: One\ntwo\nname: a", { description: "One two", name: "a" }],
    [
      "description: See\n<example>\nuser: hi\n</example>\nmodel: x",
      { description: "See <example> user: hi </example>", model: "x" },
    ],
    ["name:a", { name: "a" }],
    ["name: 2048", { name: "2048" }],
    ["color: #ff0000", { color: "#ff0000" }],
    ["tools: *", { tools: "*" }],
    ["paths: *.ts", { paths: "*.ts" }],
    ["paths: [**/*.ts, @x]", { paths: ["**/*.ts", "@x"] }],
    ["metadata:\n\tversion: 1.10", { metadata: { version: "1.10" } }],
    ["metadata:\n  note: a: b\n  n: 1", { metadata: { note: "a: b", n: 1 } }],
    ["name: a\nname: b", { name: "b" }],
  ])("repairs %j", (yaml, expected) => {
    expect(keys(yaml).frontmatter).toEqual(expected);
    expect(keys(yaml).repairs).not.toEqual([]);
  });

  test.each([
    "model: sonnet # the fast one",
    'description: "Quoted" # comment',
    "description: >\n  Folded: yes # kept\n  text\nname: a",
    "description:\n  On the next\n  lines",
    "description: Text\n# comment\nallowed-tools:\n- Read\n- Bash(git:*)",
    "a: &x [1]\nb: *x",
    "  name: a\n  description: b",
    "user-invocable: false\nmaxTurns: 3\nempty:",
  ])("leaves valid YAML alone: %j", (yaml) => {
    expect(keys(yaml)).toMatchObject({ frontmatter: parse(yaml), repairs: [] });
  });

  test("counts lines from the top of the file", () => {
    expect(read("\n\n--- \nname: a\n\ndescription: b: c\n---\n\nBody")).toEqual({
      frontmatter: { name: "a", description: "b: c" },
      hasFrontmatter: true,
      body: "\nBody",
      bodyLine: 8,
      keyLines: { name: 4, description: 6 },
      repairs: ["blank space comes before the opening `---`", "`description` holds an unquoted colon"],
    });
  });

  test.each(["Text\n---\na: b\n---\n", "---\nA rule above.\n", ""])("finds no frontmatter in %j", (text) => {
    expect(read(text)).toMatchObject({ hasFrontmatter: false, body: text, bodyLine: 1 });
  });

  test.each([
    ["---\nname: a\nBody", "frontmatter-invalid", 1],
    ["---\nname: a\ntools: [Read\n---\n", "frontmatter-invalid", 3],
    ["---\n- a\n---\n", "frontmatter-invalid", 2],
    ["---\na: &a [*a]\n---\n", "frontmatter-invalid", 2],
    [`---\na: ${"x".repeat(65_536)}\n---\n`, "frontmatter-too-large", 1],
    ["x".repeat(1_048_577), "markdown-too-large", undefined],
  ])("refuses case %#", (text, code, line) => {
    const found = failure(() => read(text));
    expect([found.code, found.line]).toEqual([code, line]);
  });
});

describe("properties", () => {
  const runs = { seed: 20_260_101, numRuns: 1500 };
  const pieces = [
    ..."ae1 :#-\"'\\[]{}*&!|>%@`,?\n\t\u0085\u00a0\u2028é",
    "---",
    "yes",
    "null",
    ": ",
    " #",
    "<<",
    "<example>",
  ];
  const awkward = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(""));
  const text = fc.oneof(awkward, fc.string({ unit: "binary" }), fc.string());
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { depthSize: "small" },
      text,
      fc.constantFrom(true, false, null, 1e21, 1e-7, -3, 0.5),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(text, tie("value"), { maxKeys: 3, noNullPrototype: true }),
    ),
  }));

  test("what is written reads back equal, strictly and leniently", () => {
    const mapping = fc.dictionary(text, value, { maxKeys: 4, noNullPrototype: true });
    const property = fc.property(mapping, text, (extra, description) => {
      const frontmatter = { ...extra, description };
      const written = writeMarkdown(frontmatter, "Body\n---\n");
      const yaml = written.split("---")[1];
      expect(parse(yaml, { version: "1.1" })).toEqual(frontmatter);
      expect(parse(yaml, { version: "1.2" })).toEqual(frontmatter);
      const { frontmatter: again, body, repairs } = read(written);
      expect([again, body, repairs]).toEqual([frontmatter, "Body\n---\n", []]);
    });
    fc.assert(property, runs);
  });

  test("an unquoted sentence is read as typed", () => {
    const sentence = awkward.map((middle) => `Use ${middle.replace(/[\n\u2028]/g, " ")} now`);
    fc.assert(
      fc.property(sentence, (description) => {
        expect(keys(`name: a\ndescription: ${description}\nmodel: b`).frontmatter).toEqual({
          name: "a",
          description,
          model: "b",
        });
      }),
      runs,
    );
  });

  test("any frontmatter is read or refused with a line, and with no repair it equals strict YAML", () => {
    const line = fc.tuple(fc.constantFrom("name: ", "description: ", "x: ", "  y: ", "- ", ""), awkward);
    fc.assert(
      fc.property(fc.array(line, { maxLength: 4 }), (lines) => {
        const yaml = lines.map((parts) => parts.join("")).join("\n");
        fc.pre(!yaml.includes("---"));
        let result: ReturnType<typeof keys>;
        try {
          result = keys(yaml);
        } catch (thrown) {
          expect(thrown.diagnostics[0].line).toBeGreaterThan(0);
          return;
        }
        if (result.repairs.length === 0)
          expect(result.frontmatter).toEqual(parse(`${yaml}\n`, { logLevel: "error" }) ?? {});
      }),
      runs,
    );
  });

  test("undefined is left out, and no keys means no frontmatter", () => {
    expect(writeMarkdown({ name: "a", x: undefined, tools: ["Read"] }, "B")).toBe(
      "---\nname: a\ntools:\n  - Read\n---\nB",
    );
    expect(writeMarkdown({ x: undefined }, "B")).toBe("B");
    expect(read(writeMarkdown({}, "---\na: b\n---\n")).body).toBe("---\na: b\n---\n");
  });
});

test.each(["[", "{a: ", "\n  - [", "[{"])("frontmatter nested 5,000 deep with %j is refused", (opening) => {
  const text = `---\ntitle: "never closed\nkey: ${opening.repeat(5000)}\n---\n`;
  expect(() => readMarkdown(Buffer.from(text), "a.md")).toThrow(/a\.md: .*nested over 128 levels/);
});
