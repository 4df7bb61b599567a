import { dirname, resolve } from 'node:path';
import type { AgentDefinition } from '../../shared/agent.ts';
import type { Finding } from '../../shared/findings.ts';
import type { Problem } from '../../shared/problems.ts';
import type { Settings } from '../../shared/settings.ts';
import { isInside } from '../files/real-path.ts';
import { resourcePath } from '../paths.ts';
import { configuredModels } from '../models/roles.ts';
import { settingsOrDefaults } from './agents.ts';
import { isReserved, nameKey, withoutTwins } from './catalog.ts';
import { openDocument } from './document.ts';
import { withModel } from './imported-model.ts';
import { modelNotes } from './inspect-model.ts';
import { type AgentPlace, agentPlaces, type Homes, placeOf } from './places.ts';
import { readBatch } from './read-formats.ts';
import { findingOf, type Note, type Reading } from './reading.ts';
import { scanPlaces } from './scan.ts';
import type { Workspace } from './settings.ts';
import { splitAgent } from './trust.ts';

export interface Inspection {
  /** As a run would get it, less what waits for trust. Absent when there is an error. */
  definition?: AgentDefinition;
  findings: Finding[];
}

/** What `file` would give if it held `text`. Of a file with several agents, the definition is that of `name`, or the first. */
export async function inspectAgent(
  homes: Homes,
  workspace: Workspace,
  { file, text, name }: { file: string; text: string; name?: string },
): Promise<Inspection> {
  const places = agentPlaces(homes, workspace.path);
  const place = placeOf(places, file) ?? ownPlace(homes, file);
  // These formats spread one agent over several files. In the others only the configuration bears on it.
  const isSpread = place.format === 'opencode' || place.format === 'codex';
  const related = places.filter(({ format, extensions }) => format === place.format && (isSpread || !extensions));
  const others = scanPlaces(related).found.filter((found) => found.file !== file);
  const opened = await Promise.all(others.map((found) => openDocument(found.place, found.file)));
  const documents = [...opened, await openDocument(place, file, text.replace(/^\uFEFF/, ''))].toSorted(
    (a, b) => places.indexOf(a.place) - places.indexOf(b.place),
  );

  const settings = await settingsOrDefaults(homes, workspace);
  const { readings } = await readBatch(place.format, documents, homes.env, workspace);
  const all = withoutTwins(readings).map((reading) => withModel(reading, configuredModels(settings)));
  const own = all.filter(
    (reading) => reading.document.file === file && (!name || nameKey(reading.name) === nameKey(name)),
  );
  const read = own.find((reading) => reading.definition)?.definition;
  const findings = await findingsOf(all, workspace, settings);
  return {
    definition: read && (workspace.isTrusted() ? read : splitAgent(read).narrowed),
    findings: findings.filter((finding) => finding.file === file),
  };
}

/** A built-in agent, or a draft that is not where agents are read from, is in Cadre's own format. */
function ownPlace({ home }: Homes, file: string): AgentPlace {
  const source = isInside(resourcePath('agents'), file) ? 'builtin' : isInside(home, file) ? 'home' : 'workspace';
  return { path: dirname(file), format: 'cadre', source, extensions: ['.md'] };
}

/** All that is wrong with these agents, in the order of their files and lines. */
export async function findingsOf(readings: Reading[], workspace: Workspace, settings: Settings): Promise<Finding[]> {
  const notes: Note[] = [];
  for (const reading of readings)
    notes.push(...reading.notes, ...standingNotes(reading, workspace), ...(await modelNotes(reading, settings)));
  // A configuration that several agents share is noted by each.
  const findings = new Map(notes.map(findingOf).map((finding) => [JSON.stringify(finding), finding]));
  return [...findings.values()].toSorted(
    (a, b) => a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column,
  );
}

function standingNotes(reading: Reading, workspace: Workspace): Note[] {
  const { definition, document, name } = reading;
  if (!definition) return [];
  const note = (field: string, problem: Problem): Note => ({
    document,
    path: [...reading.path, ...field.split('.')],
    severity: 'warning',
    problem,
  });
  const { waiting } = splitAgent(definition);
  const held = waiting.length > 0 && !workspace.isTrusted() ? waiting : [];
  const folder = resolve(workspace.path, definition.workingDir ?? '.');
  const badFolder: Problem = { code: 'agentBadFolder', params: { file: document.file, path: folder } };
  return [
    // An import's reader has said so, at the field that its format has.
    ...(definition.format || isInside(workspace.path, folder) ? [] : [note('workingDir', badFolder)]),
    ...held.map(({ file, field }) => note(field, { code: 'needsTrust', params: { file, field } })),
    ...(isReserved(reading) ? [note('name', { code: 'agentNameReserved', params: { name } })] : []),
  ];
}
