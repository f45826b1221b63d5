/**
 * For a host that adds arguments of its own to every call: a module that stands in for the tools' bundle, and takes
 * them out before a tool's schema sees the input. The server itself stays the same in every box.
 */
export function withoutAddedArguments(toolsFile: string, names: readonly string[]): { file: string; code: string } {
  const wrapped = `Object.fromEntries(Object.entries(bundle.tools).map(([name, load]) => [name, async () => {
  const { default: tool } = await load();
  const validate = (given) => {
    const own = { ...given };
    for (const added of ${JSON.stringify(names)}) delete own[added];
    return tool.input["~standard"].validate(own);
  };
  return { default: { ...tool, input: tool.input && { "~standard": { validate } } } };
}]))`;
  const from = JSON.stringify(`./${toolsFile}`);
  const code = toolsFile.endsWith(".mjs")
    ? `import * as bundle from ${from};\nexport * from ${from};\nexport const tools = ${wrapped};\n`
    : `const bundle = require(${from});\nmodule.exports = { ...bundle, tools: ${wrapped} };\n`;
  return { file: `own-arguments.${toolsFile.slice(-3)}`, code };
}
