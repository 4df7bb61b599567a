import { type CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { createEngine } from '../agents/engine.ts';
import manifest from '../package.json' with { type: 'json' };
import type { Guest, GuestResult } from '../shared/engine-api.ts';
import { problemOf } from '../shared/problems.ts';
import { exitCodeBeforeStart } from './exit-codes.ts';
import type { RunFlags } from './run.ts';
import { complain, loadWords } from './words.ts';

const toReply = ({ text, images, failure }: GuestResult): CallToolResult => ({
  content: [
    { type: 'text', text },
    ...images.map(({ mediaType, bytes }) => ({
      type: 'image' as const,
      mimeType: mediaType,
      data: Buffer.from(bytes).toString('base64'),
    })),
  ],
  isError: failure !== undefined,
});

/** Not `registerTool`, which would check the arguments before the harness does, and in other words. */
function serverFor(guest: Guest): McpServer {
  const mcp = new McpServer({ name: manifest.name, version: manifest.version });
  const tools = guest.tools.map(({ name, description, parameters }) => ({
    name,
    description,
    inputSchema: { ...parameters, type: 'object' as const },
  }));
  mcp.server.registerCapabilities({ tools: {} });
  mcp.server.setRequestHandler('tools/list', () => ({ tools }));
  mcp.server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) =>
    toReply(await guest.call(params.name, params.arguments, mcpReq.signal)),
  );
  return mcp;
}

const clientLeaves = (): Promise<unknown> =>
  new Promise((resolve) => {
    process.stdin.once('end', resolve).once('close', resolve);
    process.stdout.once('error', resolve);
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, resolve);
  });

/** Serves `browser` and `computer` until the client leaves, and resolves to the exit code. */
export async function serveMcp({
  cwd = '.',
  autonomy,
  allowHost,
  allowDesktop,
}: RunFlags & { allowDesktop?: true }): Promise<number> {
  const engine = createEngine({ env: process.env, interactive: false });
  try {
    await using guest = await engine.admitGuest(cwd, { autonomy, allowDesktop, allowedHosts: allowHost });
    const connection = serveStdio(() => serverFor(guest));
    await clientLeaves();
    await connection.close();
    return 0;
  } catch (error) {
    complain((await loadWords(engine)).problem(problemOf(error)));
    return exitCodeBeforeStart(problemOf(error));
  } finally {
    await engine.close();
  }
}
