import { z } from 'zod';
import { type Problem, ProblemError } from '../../shared/problems.ts';
import { scanJsonc } from '../definitions/syntax/jsonc.ts';
import { isRecord } from '../definitions/syntax/parsed.ts';

const text = z.union([z.string(), z.number(), z.boolean()], 'expected text').transform(String);
const texts = z.record(z.string(), text).default({});

const stdioSchema = z.object({
  command: z.string().trim().min(1),
  args: z.array(text).default([]),
  env: texts,
  cwd: z.string().optional(),
  /** Unless it is given, only a server that can load the workspace's code is confined. */
  sandbox: z.boolean().optional(),
});

const httpSchema = z.object({
  type: z.enum(['http', 'streamable-http', 'streamableHttp', 'sse']).default('http'),
  url: z.string().trim().min(1),
  headers: texts,
  /** For an authorisation server that registers no clients by itself. */
  oauth: z
    .object({
      clientId: z.string().optional(),
      clientSecret: z.string().optional(),
      callbackPort: z.int().min(1).max(65_535).optional(),
    })
    .optional(),
});

export type StdioConfig = z.infer<typeof stdioSchema>;
export type HttpConfig = z.infer<typeof httpSchema>;

/** One server of a file, with no variable expanded. It has a `config` or a `problem`. */
export interface Entry {
  name: string;
  /** The whole entry, as JSON. */
  written: string;
  isOff: boolean;
  config?: StdioConfig | HttpConfig;
  problem?: Problem;
}

export function readEntries(file: string, source: string): Entry[] {
  const { data, locate, faults, repeats } = scanJsonc(source);
  const [fault] = [...faults, ...repeats];
  if (fault) throw new ProblemError('mcpFileBroken', { file, line: fault.line, detail: fault.detail });
  // `servers` is VS Code's word.
  const key = 'servers' in data && !('mcpServers' in data) ? 'servers' : 'mcpServers';
  const servers = Object.keys(data).length === 0 ? {} : data[key];
  if (!isRecord(servers))
    throw new ProblemError('mcpFileBroken', { file, line: locate([key]).line, detail: `${key}: expected an object` });

  return Object.entries(servers).map(([name, value]) => {
    const given = Object.entries(isRecord(value) ? value : {}).filter(([, each]) => each !== null);
    const fields = Object.fromEntries(given);
    const isStdio = (fields['type'] ?? ('url' in fields && !('command' in fields) ? 'http' : 'stdio')) === 'stdio';
    const { data: config, error } = (isStdio ? stdioSchema : httpSchema).safeParse(fields);
    const path = [key, name, ...(error?.issues[0]?.path.map(String) ?? [])];
    const detail = `${path.slice(1).join('.')}: ${error?.issues[0]?.message}`;
    return {
      name,
      written: JSON.stringify(value),
      isOff: [true, 'true'].some((yes) => fields['disabled'] === yes) || String(fields['enabled']) === 'false',
      config,
      problem: error && { code: 'mcpFileBroken', params: { file, line: locate(path).line, detail } },
    };
  });
}
