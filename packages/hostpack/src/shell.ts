export * from "@hostpack/shell";
