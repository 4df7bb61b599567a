import { readdirSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parseDocument } from 'yaml';
import type { Renamed, Renaming } from '../../shared/agent-editor.ts';
import { listOf, readAgentFields, setAgentField } from '../../shared/agent-fields.ts';
import type { AgentDefinition } from '../../shared/agent.ts';
import type { DocumentApi } from '../../shared/documents.ts';
import { problemOf } from '../../shared/problems.ts';
import { setYaml } from '../../shared/yaml-splice.ts';
import { nameKey } from '../definitions/agents.ts';
import type { Homes } from '../definitions/places.ts';
import { stemOf } from './documents.ts';
import { type DocumentPlace, documentPlaces, holds } from './places.ts';

type Rewrite = (text: string, from: string, to: string) => string;

const isName = (value: unknown, name: string): boolean => typeof value === 'string' && nameKey(value) === nameKey(name);

const inYamlTeam: Rewrite = (text, from, to) => {
  const { steps } = (parseDocument(text).toJS() ?? {}) as { steps?: ({ agent?: unknown } | null)[] };
  return (Array.isArray(steps) ? steps : []).reduce(
    (changed, step, index) => (isName(step?.agent, from) ? setYaml(changed, ['steps', index, 'agent'], to) : changed),
    text,
  );
};

/** A member has a heading, and stands after the colon or a plus sign of a phase. The words around it stay. */
const inMarkdownTeam: Rewrite = (text, from, to) => {
  const name = RegExp.escape(from);
  const heading = new RegExp(String.raw`(?<=^###[^\S\n]+)${name}(?=[^\S\n]*(?:[(（]|$))`, 'gimu');
  if (!heading.test(text)) return text;
  const member = new RegExp(String.raw`(?<=^\W*(?:phase|阶段)[^:：]*[:：](?:.*[+＋])?\s*)${name}(?![\w-])`, 'giu');
  const lines = text.replace(heading, () => to).split('\n');
  return lines.map((line) => line.replace(member, () => to)).join('\n');
};

const inDelegates: Rewrite = (text, from, to) => {
  const delegates = listOf(readAgentFields(text)?.['delegates']);
  if (!delegates.some((name) => isName(name, from))) return text;
  const renamed = delegates.map((name) => (isName(name, from) ? to : name));
  return setAgentField(text, 'delegates', renamed);
};

const REWRITES: Partial<Record<DocumentPlace['kind'], Rewrite>> = {
  agents: inDelegates,
  teams: inYamlTeam,
  markdownTeams: inMarkdownTeam,
};

function filesIn(place: DocumentPlace): string[] {
  try {
    return readdirSync(place.folder)
      .map((name) => join(place.folder, name))
      .filter((file) => holds(place, file));
  } catch {
    return [];
  }
}

interface Surroundings extends Homes {
  workspace: string;
  documents: DocumentApi;
  /** Those in use, now that the agent has its new name. */
  agents: AgentDefinition[];
}

export async function followRename(around: Surroundings, { file, from, to }: Renaming): Promise<Renamed> {
  const { workspace, documents, agents } = around;
  const places = documentPlaces(around, workspace);
  const source = places.find((place) => place.kind === 'agents' && holds(place, file))?.source;
  const result: Renamed = { file, changed: [], problems: [] };
  if (source !== 'home' && source !== 'workspace') return result;

  // The home's files also serve other workspaces, and a workspace may have an agent of its own by the old name.
  const isShadowed = agents.some((agent) => isName(agent.name, from) && agent.source === 'workspace');
  const reached = source === 'workspace' ? [source] : isShadowed ? [source] : [source, 'workspace'];
  for (const place of places.filter((one) => reached.includes(one.source))) {
    const rewrite = REWRITES[place.kind];
    if (!rewrite) continue;
    for (const other of filesIn(place)) {
      // One that cannot be read is reported where it is listed.
      const read = await documents.readDocument(workspace, other).catch(() => undefined);
      if (!read?.text.toLowerCase().includes(nameKey(from))) continue;
      try {
        const text = rewrite(read.text, from, to);
        if (text === read.text) continue;
        await documents.saveDocument(workspace, { ...read, text });
        result.changed.push(other);
      } catch (error) {
        result.problems.push({ code: 'renameNotFollowed', params: { file: other, from, to } }, problemOf(error));
      }
    }
  }

  if (basename(file).toLowerCase() === `${stemOf(from)}.md` && stemOf(from) !== stemOf(to)) {
    result.file = join(dirname(file), basename(await documents.newDocumentFile(workspace, 'agents', source, to)));
    renameSync(file, result.file);
    result.changed = result.changed.filter((other) => other !== file);
  }
  return result;
}
