import { type Offered, type OfferedTool, offeredPart } from "@hostpack/host-kit/testing";

/** Skills and servers are listed in the system prompt, and agents in the description of the tool that starts them. */
export function readOffered(system: string, tools: OfferedTool[]): Offered {
  const agents = tools.find(({ name }) => name === "task" || name === "subagent")?.description ?? "";
  const agentList = agents.slice(agents.search(/^Available (agent types|subagents)/m));
  return {
    skills: [...system.matchAll(/ {2}<skill>\n {4}<(?:name|id)>(.*?)<\/.*?<\/skill>/gs)].map(([listing, id = ""]) =>
      offeredPart(id, listing),
    ),
    agents: [...agentList.matchAll(/^- (\S+): .*$/gm)].map(([listing, id = ""]) => offeredPart(id, listing)),
    tools,
    servers: [...system.matchAll(/ {2}<server name="(.*?)">\n(.*?)\n {2}<\/server>/gs)].map(
      ([, name = "", text = ""]) => ({ name, instructions: text.replace(/^ {4}/gm, "") }),
    ),
  };
}
