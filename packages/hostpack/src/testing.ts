export * from "@hostpack/testing";
