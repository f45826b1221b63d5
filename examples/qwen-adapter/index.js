export const qwen = { name: "qwen", adapter: "hostpack-qwen/adapter" };
