import { statSync } from 'node:fs';
import { z } from 'zod';
import type { Access } from '../../shared/requests.ts';
import { realPath } from '../files/real-path.ts';
import type { Needs } from '../harness/shell/job.ts';
import { runCommand, UNTIL_SECONDS } from '../harness/shell/run-command.ts';
import { toToolResult, waitOf } from '../harness/shell/tool-result.ts';
import { type Caller, defineTool, ToolError } from '../harness/tool.ts';

const LONGEST_SECONDS = 3600;
// A wait for a background process ends by itself, and leaves it running. The call's own limit must come later.
const SPARE_SECONDS = 30;

const portSchema = z.int().min(1).max(65_535);

export const waitFields = {
  until: z.union([portSchema, z.string().min(1)]).optional(),
  timeout: z
    .number()
    .positive()
    .transform((seconds) => Math.min(seconds, LONGEST_SECONDS))
    .optional(),
};

export const secondsToWait = (timeout = UNTIL_SECONDS): number => timeout + SPARE_SECONDS;

/** Anything else that was mounted this way would be writable. */
function devicePath(path: string): string {
  const real = realPath('/dev', path);
  const stats = statSync(real, { throwIfNoEntry: false });
  if (stats?.isCharacterDevice() || stats?.isBlockDevice()) return real;
  throw new ToolError(`${path} is not a device.`, 'Name one such as /dev/ttyUSB0; /sys/class lists them.', 'invalid');
}

async function displayFor(caller: Caller): Promise<Needs['display']> {
  if (!caller.definition.tools.includes('computer')) return undefined;
  const { wayToDisplay } = await import('../desktop/programs.ts');
  return wayToDisplay(caller);
}

export const bashTool = defineTool({
  name: 'bash',
  input: z.object({
    command: z.string().refine((text) => text.trim() && !text.includes('\0'), 'must hold a command, and no NUL'),
    background: z.boolean().optional(),
    ...waitFields,
    lock: z.string().optional(),
    ports: z.array(portSchema).optional(),
    devices: z.array(z.string()).optional(),
    unsandboxed: z.boolean().optional(),
  }),
  access: ({ command, unsandboxed, ports = [], devices = [], lock }) => [
    { kind: 'command', command, ...(unsandboxed && { unsandboxed }) },
    ...ports.map((port): Access => ({ kind: 'port', port })),
    ...devices.map((path): Access => ({ kind: 'device', path: devicePath(path) })),
    ...(lock ? [{ kind: 'lock' as const, name: lock }] : []),
  ],
  seconds: ({ timeout, background, until }) => (background || until ? secondsToWait(timeout) : timeout),
  async run({ command, background, until, timeout, ports, devices, unsandboxed }, context) {
    const needs = { unsandboxed, ports, devices: devices?.map(devicePath), display: await displayFor(context) };
    const wait = { ...waitOf(context), until, background: background || until !== undefined };
    context.scratch();
    const result = await runCommand(command, context, { ...needs, ...wait, seconds: until ? timeout : undefined });
    return toToolResult(result, context);
  },
});
