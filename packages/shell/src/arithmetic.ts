import type { ArithmeticExpression } from "unbash";

const OPERATORS: Record<string, (left: number, right: number) => number> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => Math.trunc(left / right),
  "%": (left, right) => left % right,
};

/** The value of a plain sum of decimal numbers, and NaN for anything else. */
export function calculate(node: ArithmeticExpression | undefined): number {
  if (node?.type === "ArithmeticGroup") return calculate(node.expression);
  if (node?.type === "ArithmeticWord" && /^(0|[1-9]\d{0,14})$/.test(node.value)) return Number(node.value);
  const value =
    node?.type === "ArithmeticBinary" && OPERATORS[node.operator]?.(calculate(node.left), calculate(node.right));
  return Number.isSafeInteger(value) ? Number(value) : Number.NaN;
}
