import { relative, sep } from 'node:path';
import type { z } from 'zod';
import type { AgentDefinition } from '../../../shared/agent.ts';
import { fieldKey, RESTRICTING_KEYS } from '../../../shared/agent-keys.ts';
import type { Document } from '../document.ts';
import { Fields } from '../fields.ts';
import type { Note, Reader, ReaderContext, Reading } from '../reading.ts';
import { isRecord, type Path, Unreadable } from '../syntax/parsed.ts';
import { agentName, count, flag, oneOf, words } from '../values.ts';
import { Draft } from './draft.ts';
import { brokenAmong, isConfiguration, lockIfBroken, whyNoAgent } from './files.ts';
import { modelTraits } from './opencode-models.ts';
import { applyPermissions, merged, type Permissions, permissionsSchema, switchesSchema } from './opencode-rules.ts';
import { expanded } from './references.ts';
import { applyRestrictions, lockIfUnindented } from './restrictions.ts';
import { keepListed } from './tool-lists.ts';
import { allIn, CLAUDE, OPENCODE } from './tool-tables.ts';

const BUILT_IN = ['build', 'plan', 'general', 'explore', 'title', 'summary', 'compaction'];
const OWN_KEYS = new Set(
  'name description mode model prompt steps maxsteps disable hidden color variant options'.split(' '),
);
const ANY_NAMES = new Map([...OPENCODE, ...CLAUDE]);

const mode = oneOf(['primary', 'subagent', 'all']);

const DEFAULTS: Permissions = {
  question: 'deny',
  read: { '*.env': 'ask', '*.env.*': 'ask', '*.env.example': 'allow' },
};

/** What one file says of one agent. */
interface Layer {
  document: Document;
  data: unknown;
  path: Path;
}

const fieldsOf = ({ document, data, path }: Layer, notes?: Note[]): Fields => new Fields(document, data, path, notes);

/** A list of tools is not OpenCode's, whose `tools` is a map of switches. */
const listsTools = (fields: Fields): boolean =>
  typeof fields.raw('tools') === 'string' || Array.isArray(fields.raw('tools'));

function permissionsIn(draft: Draft, layers: Fields[]): Permissions[] {
  const under = (key: string, schema: z.ZodType<Permissions>, from: Fields[]): Permissions =>
    merged(from.map((fields) => draft.restriction(key, schema, fields) ?? {}));
  return [
    under(
      'tools',
      switchesSchema,
      layers.filter((fields) => !listsTools(fields)),
    ),
    under('permission', permissionsSchema, layers),
  ];
}

/** `layers` are in order, and the last is the agent's own file. */
async function readAgent(
  name: string,
  layers: Fields[],
  own: Fields,
  configurations: Document[],
  context: ReaderContext,
): Promise<Reading & { definition: AgentDefinition }> {
  const draft = new Draft(own, [...allIn(OPENCODE), 'mcp']);
  const globals = configurations.map((document) => fieldsOf({ document, data: document.data, path: [] }, own.notes));
  lockIfBroken(draft, configurations);
  for (const fields of [...globals, ...layers]) {
    draft.fields = fields;
    if (listsTools(fields)) {
      fields.warn('tools', 'agentMistakenKey', { field: 'tools' });
      keepListed(draft, 'tools', ANY_NAMES);
    }
    lockIfUnindented(draft, 'tools');
    applyRestrictions(draft, OPENCODE, [], ['permission']);
  }
  draft.fields = own;
  applyPermissions(draft, [DEFAULTS, ...permissionsIn(draft, globals), ...permissionsIn(draft, layers)], 'permission');

  const giving = (key: string): Fields => layers.findLast((fields) => fields.has(key)) ?? own;
  const last = <T>(key: string, schema: z.ZodType<T>): T | undefined => giving(key).get(key, schema);
  async function text(key: string): Promise<string | undefined> {
    const fields = giving(key);
    const written = fields.get(key, words);
    return written && isConfiguration(fields.document) ? expanded(fields, key, written, context) : written;
  }

  const writtenModel = (await text('model')) || undefined;
  const defaultModel = globals.findLast((fields) => fields.has('model'))?.check('model', words).value;
  const { takesImages, options } = modelTraits(configurations, writtenModel ?? defaultModel ?? '');
  const modelOptions = Object.assign(options, ...layers.map(optionsIn));
  const adjusts = BUILT_IN.includes(name.toLowerCase());
  const isOff = last('disable', flag);
  const reading = draft.finish({
    name,
    description: await text('description'),
    instructions: layers.findLast(({ document }) => document.body)?.document.body ?? (await text('prompt')) ?? '',
    writtenModel,
    modelOptions: Object.keys(modelOptions).length > 0 ? modelOptions : undefined,
    maxTurns: last('steps', count) ?? last('maxSteps', count),
    // Its own `hidden` only keeps an agent out of a menu, while a primary agent is never delegated to.
    hidden: last('mode', mode) === 'primary' || undefined,
  });
  const notes = reading.notes.filter(({ problem }) => !adjusts || problem.code !== 'agentNoDescription');
  const definition = { ...reading.definition, warnings: notes.map(({ problem }) => problem) };
  return { ...reading, definition, notes, isOff, adjusts, takesImages, defaultModel };
}

/** All keys that mean nothing else are options of the model. */
function optionsIn(fields: Fields): Record<string, unknown> {
  const keys = fields.keys.filter((key) => !OWN_KEYS.has(fieldKey(key)) && !RESTRICTING_KEYS.has(fieldKey(key)));
  const entries = keys.map((key) => [key, fields.raw(key)]).filter(([, value]) => !(value instanceof Unreadable));
  const options = fields.raw('options');
  return { ...(isRecord(options) && options), ...Object.fromEntries(entries) };
}

function layersIn(document: Document): [string, Layer][] {
  const { data, place, file } = document;
  const named = (layer: Layer, fallback: string): [string, Layer] => [
    fieldsOf(layer).check('name', agentName).value ?? fallback,
    layer,
  ];
  if (!isConfiguration(document))
    return [named({ document, data, path: [] }, relative(place.path, file).replace(/\.md$/i, '').replaceAll(sep, '/'))];
  // `mode` is the older name of `agent`.
  return ['mode', 'agent'].flatMap((key) =>
    Object.entries(isRecord(data[key]) ? data[key] : {})
      .filter(([, entry]) => isRecord(entry))
      .map(([name, entry]) => named({ document, data: entry, path: [key, name] }, name)),
  );
}

/** All that the home's and the workspace's files say of one name makes one agent, as it does in OpenCode. */
export const readOpenCode: Reader = async (documents, context) => {
  const configurations = documents.filter(isConfiguration);
  const refused = documents.flatMap((document) =>
    isConfiguration(document) ? [] : (whyNoAgent(new Fields(document), []) ?? []),
  );
  const sound = documents.filter((document) => !refused.some((reading) => reading.document === document));
  const readings = [...brokenAmong(configurations), ...refused];
  const delegateRules = Draft.rulesForAnyAgent(documents, (anyAgent) => {
    const globals = configurations.map((document) => new Fields(document));
    applyPermissions(anyAgent, [DEFAULTS, ...permissionsIn(anyAgent, globals)], 'permission');
  });
  for (const [name, entries] of Map.groupBy(sound.flatMap(layersIn), ([each]) => each)) {
    const notes: Note[] = [];
    const layers = entries.map(([, layer]) => fieldsOf(layer, notes));
    const own = layers.at(-1);
    if (!own) continue;
    const reading = await readAgent(name, layers, own, configurations, context);
    readings.push({ ...reading, definition: { ...reading.definition, delegateRules } });
  }
  return readings;
};
