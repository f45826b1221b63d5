// Bash itself is the judge. The only program that these lines name is a function that prints its arguments.
import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseShell } from "../../packages/shell/src/index";

const quote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;
const atoms = [
  "a",
  "-f",
  "=",
  "/",
  "{",
  "}",
  ",",
  "{a,b}",
  "{1..3}",
  "\\ ",
  "\\\\",
  "\\,",
  "\\\n",
  "''",
  "'a b'",
  '""',
];
const quoted = ['"a\\"\\$\\q"', "'$(x)'", "$'\\x41\\n'", "$((2*3))", "[a,b]", "*", "a#", '"${v}"', "${v}", " "];
const word = fc
  .array(fc.constantFrom(...atoms, ...quoted), { minLength: 1, maxLength: 6 })
  .map((each) => each.join(""));
const { line } = fc.letrec<{ line: string }>((tie) => ({
  line: fc.oneof(
    { maxDepth: 4 },
    word.map((text) => `{ v=' x  y'; show ${text}; }`),
    fc.tuple(tie("line"), fc.constantFrom("; ", "\n", " && "), tie("line")).map((each) => each.join("")),
    tie("line").chain((inner) =>
      fc.constantFrom(
        `( ${inner} )`,
        `{ ${inner}; } 2>&1`,
        `if true; then ${inner}; fi`,
        `case a in a) ${inner};; esac`,
        `: "$( ${inner} )"`,
        `eval ${quote(inner)}`,
        `env A=1 bash -fc ${quote(inner)}`,
        `bash -f <<< ${quote(inner)}`,
      ),
    ),
  ),
}));

test.skipIf(process.platform !== "linux")("the commands and their arguments are those that Bash runs", () => {
  const lines = fc.sample(line, { seed: 12, numRuns: 300 });
  const script = [
    `exec 3>&1; set -f; show() { printf '%s\\1' "$#" "$@" >&3; printf '\\2' >&3; }; export -f show`,
    ...lines.map((each) => `eval ${quote(each)}; printf '\\3'`),
  ];
  const { stdout, stderr } = spawnSync("bash", [], { input: script.join("\n"), encoding: "utf8", maxBuffer: 1e8 });
  expect(stderr).toBe("");
  const printed = stdout.split("\x03");
  for (const [index, each] of lines.entries()) {
    const ran = printed[index].split("\x02").slice(0, -1);
    const found = parseShell(each).commands.filter(({ name }) => name === "show");
    expect
      .soft(
        found.map(({ args }) => args),
        each,
      )
      .toEqual(ran.map((call) => call.split("\x01").slice(1, -1)));
  }
});
