import { isObject } from "@hostpack/core";

const WIDTH = 100;

/** A built-in host's descriptor, which a config imports. */
export class HostImport {
  constructor(readonly name: string) {}
}

function key(name: string): string {
  // As a plain key, `__proto__` would set the prototype.
  if (name === "__proto__") return '["__proto__"]';
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : JSON.stringify(name);
}

function literal(value: unknown, indent: string, room: number): string {
  if (value instanceof HostImport) return value.name;
  if (typeof value !== "object" || value === null) {
    const text = JSON.stringify(value);
    const readsBetter = typeof value === "string" && value.includes('"') && !/['\\\p{C}]/u.test(value);
    return readsBetter ? `'${value}'` : text;
  }
  const members = Object.entries(value)
    .filter(([, each]) => each !== undefined)
    .map(([name, each]) => {
      const label = isObject(value) ? `${key(name)}: ` : "";
      return label + literal(each, `${indent}  `, WIDTH - indent.length - label.length - 3);
    });
  const [open, close, gap] = isObject(value) ? ["{", "}", members.length ? " " : ""] : ["[", "]", ""];
  const oneLine = `${open}${gap}${members.join(", ")}${gap}${close}`;
  if (members.length === 0 || (oneLine.length <= room && !oneLine.includes("\n"))) return oneLine;
  return `${open}\n${members.map((member) => `${indent}  ${member},\n`).join("")}${indent}${close}`;
}

/** A module whose default export is one `define*` call. Every value is a literal, so the original's text stays text. */
export function definitionModule(definer: string, options: object, hosts: readonly HostImport[] = []): string {
  const imports = hosts.map(({ name }) => `import { ${name} } from "hostpack/${name}";\n`).join("");
  return `import { ${definer} } from "hostpack";\n${imports}\nexport default ${definer}(${literal(options, "", 0)});\n`;
}
