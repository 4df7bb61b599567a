// A server's resources are offered as two more tools, so that they are found, granted and approved as tools are.
import type { CallToolResult, Client, Tool } from '@modelcontextprotocol/client';

type Options = NonNullable<Parameters<Client['listTools']>[1]>;

const LIST: Tool = {
  name: 'list_resources',
  description: "Lists the server's resources.",
  inputSchema: { type: 'object' },
};
const READ: Tool = {
  name: 'read_resource',
  description: "Reads one of the server's resources.",
  inputSchema: { type: 'object', properties: { uri: { type: 'string' } }, required: ['uri'] },
};

export async function listTools(client: Client, options: Options): Promise<Tool[]> {
  const capabilities = client.getServerCapabilities();
  const { tools = [] } = capabilities?.tools ? await client.listTools(undefined, options) : {};
  const more = capabilities?.resources ? [LIST, READ] : [];
  return [...tools, ...more.filter(({ name }) => !tools.some((own) => own.name === name))];
}

export async function callTool(
  client: Client,
  tool: Tool,
  args: Record<string, unknown>,
  options: Options,
): Promise<CallToolResult> {
  if (tool === LIST) {
    const { resources } = await client.listResources(undefined, options);
    return { content: resources.map((resource) => ({ ...resource, type: 'resource_link' })) };
  }
  if (tool === READ) {
    const { contents } = await client.readResource({ uri: String(args['uri']) }, options);
    return { content: contents.map((resource) => ({ type: 'resource', resource })) };
  }
  return client.callTool({ name: tool.name, arguments: args }, options);
}
