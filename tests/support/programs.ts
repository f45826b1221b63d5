import { binaryVariable } from "../../packages/programs/src/index";
import { DRIVEN_HOSTS, factsOf } from "./hosts";

/** Each driven host, and each later major version of it. With `env`, the test kit starts that very program. */
export const DRIVEN_PROGRAMS = DRIVEN_HOSTS.flatMap((host) => {
  const later = (factsOf(host).laterMajors ?? []).map(({ testedVersion }) => Number.parseInt(testedVersion, 10));
  return [undefined, ...later].map((major) => {
    const id = `${host}${major ?? ""}`;
    return { id, host, major, env: { [binaryVariable(host)]: process.env[binaryVariable(id)] } };
  });
});
