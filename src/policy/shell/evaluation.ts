import type { SyntaxNode } from "unbash";

/** Syntax that sets variables, or takes a value as code: bash runs the `$(…)` in a subscript that it evaluates. */
export function evaluatesText(node: SyntaxNode): boolean {
  switch (node.type) {
    case "ArithmeticWord":
      return !/^\d+$/.test(node.value);
    case "TestBinary":
      return (
        /^-(eq|ne|lt|le|gt|ge)$/.test(node.operator) && !/^(\d|\$\?)+$/.test(node.left.text + node.right.text)
      );
    case "ParameterExpansion":
      return (
        node.prefix === "!" ||
        node.index !== undefined ||
        /[=@]|^:$/.test(node.operation?.operator ?? "") ||
        node.operation?.type === "Unknown"
      );
    case "CommandExpansion":
      return node.text.startsWith("${");
    default:
      return [
        "Function",
        "Coproc",
        "Select",
        "FileDescriptorVariable",
        "ArithmeticCommandExpansion",
      ].includes(node.type);
  }
}
