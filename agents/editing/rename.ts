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
import type { Keeper } from '../profiles/history/keeper.ts';
import { keeping } from '../profiles/history/keeping.ts';
import { isMarkdownTeam } from '../teams/files/markdown.ts';
import { slugOf } from './documents.ts';
import { type DocumentPlace, documentPlaces, holds } from './places.ts';

type Rewrite = (text: string, from: string, to: string) => string;

const isName = (value: unknown, name: string): boolean => typeof value === 'string' && nameKey(value) === nameKey(name);

const inYamlTeam: Rewrite = (text, from, to) => {
  const { steps, agents } = (parseDocument(text).toJS() ?? {}) as {
    steps?: ({ agent?: unknown } | null)[];
    agents?: object;
  };
  const renamed = (Array.isArray(steps) ? steps : []).reduce(
    (changed, step, index) => (isName(step?.agent, from) ? setYaml(changed, ['steps', index, 'agent'], to) : changed),
    text,
  );
  const [name, member] = Object.entries(agents ?? {}).find(([key]) => isName(key, from)) ?? [];
  return name ? setYaml(setYaml(renamed, ['agents', to], member), ['agents', name], undefined) : renamed;
};

/** A member has a heading, and stands after the colon or a plus sign of a phase. The words around it stay. */
const inMarkdownTeam: Rewrite = (text, from, to) => {
  const name = RegExp.escape(from);
  const marks = '[\\s*`]*';
  const heading = new RegExp(`(?<=^\\s*###(?:\\s*\\d+[.、．])?${marks})${name}(?=${marks}(?:[(（:：#]|$))`, 'iu');
  const phase = '^[\\P{L}]*(?:phase|stage|阶段|第)[^:：]*[:：]';
  const member = new RegExp(`(?<=${phase}(?:.*[+＋])?${marks})${name}(?![\\w-])`, 'giu');
  const lines = text.split('\n');
  if (!lines.some((line) => heading.test(line))) return text;
  return lines.map((line) => line.replace(heading.test(line) ? heading : member, () => to)).join('\n');
};

const inDelegates: Rewrite = (text, from, to) => {
  const delegates = listOf(readAgentFields(text)?.['delegates']);
  if (!delegates.some((name) => isName(name, from))) return text;
  const renamed = delegates.map((name) => (isName(name, from) ? to : name));
  return setAgentField(text, 'delegates', renamed);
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

export const followRename = (around: Surroundings, renaming: Renaming): Promise<Renamed> =>
  keeping(around.home, [], (keeper) => follow(around, renaming, keeper));

async function follow(around: Surroundings, { file, from, to }: Renaming, keeper: Keeper): Promise<Renamed> {
  const { workspace, documents, agents } = around;
  const places = documentPlaces(around, workspace);
  const source = places.find((place) => place.kind === 'agents' && holds(place, file))?.source;
  const result: Renamed = { file, changed: [], problems: [] };
  if (source !== 'home' && source !== 'workspace') return result;
  keeper.asRenameOf(file);

  // The home's files also serve other workspaces, and a workspace may have an agent of its own by the old name.
  const isShadowed = agents.some((agent) => isName(agent.name, from) && agent.source === 'workspace');
  const reached = source === 'workspace' || isShadowed ? [source] : [source, 'workspace'];
  for (const place of places.filter((one) => one.kind !== 'imports' && reached.includes(one.source))) {
    for (const other of filesIn(place)) {
      const rewrite = place.kind === 'agents' ? inDelegates : isMarkdownTeam(other) ? inMarkdownTeam : inYamlTeam;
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

  if (basename(file).toLowerCase() === `${slugOf(from)}.md` && slugOf(from) !== slugOf(to)) {
    result.file = join(dirname(file), basename(await documents.newDocumentFile(workspace, 'agents', source, to)));
    for (const each of [file, result.file]) keeper.keep(each);
    renameSync(file, result.file);
    result.changed = result.changed.filter((other) => other !== file);
  }
  return result;
}
