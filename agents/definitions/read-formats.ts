import type { AgentFormat } from '../../shared/agent.ts';
import type { Trust } from '../../shared/engine-api.ts';
import { readAgentFile } from './agent-file.ts';
import { readDefinitionFile } from './definition-file.ts';
import { type Document, openDocument } from './document.ts';
import type { Reader, Reading } from './reading.ts';
import { type Found, stampOf } from './scan.ts';
import type { Workspace } from './settings.ts';

/** What one format's files give. */
export interface Batch {
  readings: Reading[];
  waiting: Trust['waiting'];
  /** The stamp of each other file that they refer to. */
  references: Map<string, string>;
}

interface Cached extends Batch {
  documents: Map<string, { stamp: string; document: Document }>;
}

// By environment, so that nothing outlives its engine; then by format and workspace.
const caches = new WeakMap<NodeJS.ProcessEnv, Map<string, Cached>>();

async function readerOf(format: AgentFormat): Promise<Reader> {
  if (format === 'cadre') return (documents) => documents.map(readAgentFile);
  return (await import('./imports/readers.ts')).READERS[format];
}

export async function readBatch(
  format: AgentFormat,
  documents: Document[],
  env: NodeJS.ProcessEnv,
  workspace: Workspace,
): Promise<Batch> {
  const waiting: Trust['waiting'] = [];
  const references = new Map<string, string>();
  const read = await readerOf(format);
  const readings = await read(documents, {
    env,
    workspace: workspace.path,
    read(file) {
      references.set(file, stampOf(file));
      return readDefinitionFile(file).catch(() => undefined);
    },
    isAllowed(what) {
      waiting.push(what);
      return workspace.isTrusted();
    },
  });
  return { readings, waiting, references };
}

/** A batch for each format that has files. Only those that have changed since the last call are opened. */
export async function readFormats(found: Found[], env: NodeJS.ProcessEnv, workspace: Workspace): Promise<Batch[]> {
  const cache = caches.get(env) ?? new Map<string, Cached>();
  caches.set(env, cache);
  const batches: Batch[] = [];
  for (const [format, files] of Map.groupBy(found, ({ place }) => place.format)) {
    const key = `${format} ${workspace.path}`;
    const before = cache.get(key);
    if (before && isCurrent(before, files)) {
      batches.push(before);
      continue;
    }
    const documents: Cached['documents'] = new Map();
    for (const { place, file, stamp } of files) {
      const known = before?.documents.get(file);
      documents.set(file, known?.stamp === stamp ? known : { stamp, document: await openDocument(place, file) });
    }
    const opened = [...documents.values()].map(({ document }) => document);
    const batch = { ...(await readBatch(format, opened, env, workspace)), documents };
    cache.set(key, batch);
    batches.push(batch);
  }
  return batches;
}

/** What waits for trust depends on more than the files. */
const isCurrent = ({ documents, references, waiting }: Cached, files: Found[]): boolean =>
  waiting.length === 0 &&
  documents.size === files.length &&
  files.every(({ file, stamp }) => documents.get(file)?.stamp === stamp) &&
  [...references].every(([file, stamp]) => stampOf(file) === stamp);
