import type { AgentCatalog, AgentDefinition, AgentOrigin, InactiveAgent } from '../../shared/agent.ts';
import type { Problem } from '../../shared/problems.ts';
import { originOf } from './document.ts';
import { isError, type Note, type Reading, stemOf } from './reading.ts';

export const nameKey = (name: string): string => name.trim().toLowerCase();

// The chat's own agent, and the one that is handed the desktop.
const RESERVED = ['default', 'desktop'];

export const isReserved = ({ name, document }: Reading): boolean =>
  document.place.format !== 'cadre' && RESERVED.includes(nameKey(name));

const whereFrom = ({ file, source, format }: AgentOrigin): AgentOrigin => ({ file, source, ...(format && { format }) });

/** Two agents of one name in the same folder leave it open which is meant, so the second is broken. */
export function withoutTwins(readings: Reading[]): Reading[] {
  const firsts = new Map<string, Reading>();
  return readings.map((reading) => {
    const { document, definition, path, name } = reading;
    if (!definition) return reading;
    const key = `${document.place.path}\0${nameKey(name)}`;
    const other = firsts.get(key)?.document.file;
    if (other === undefined) {
      firsts.set(key, reading);
      return reading;
    }
    const problem: Problem = { code: 'agentNameTaken', params: { file: document.file, other } };
    const note: Note = { document, path: [...path, 'name'], severity: 'error', problem };
    return { ...reading, definition: undefined, notes: [note, ...reading.notes] };
  });
}

/** Decides which definition has each name. `readings` are in order of precedence, the last winning. */
export function catalogOf(readings: Reading[], offIn: (name: string) => InactiveAgent['offIn']): AgentCatalog {
  const catalog: AgentCatalog = { agents: [], inactive: [], broken: [], problems: [] };
  const winners = new Map<string, { definition: AgentDefinition; reading: Reading }>();

  function addBroken(reading: Reading, { problem, severity }: Note): void {
    const { name, document } = reading;
    catalog.broken.push({ ...originOf(document), name, problem });
    if (severity !== 'error') return;
    catalog.problems.push(problem);
    for (const key of new Set([name, stemOf(document.file)].map(nameKey))) {
      const replaced = winners.get(key);
      if (!replaced || replaced.reading.document.place === document.place || isReserved({ ...reading, name: key }))
        continue;
      replaced.definition = {
        ...replaced.definition,
        blockedBy: problem,
        warnings: [...replaced.definition.warnings, problem],
      };
    }
  }

  for (const reading of readings) {
    const { definition, notes } = reading;
    const key = nameKey(reading.name);
    const replaced = winners.get(key);
    const cause = notes.find(isError) ?? notes[0];
    if (!definition) {
      if (cause) addBroken(reading, cause);
    } else if (reading.adjusts) {
      if (replaced?.definition.source === 'builtin')
        winners.set(key, { reading, definition: adjusted(replaced.definition, definition) });
    } else if (isReserved(reading)) catalog.inactive.push({ definition, reason: 'reserved' });
    else {
      if (replaced)
        catalog.inactive.push({
          definition: replaced.definition,
          reason: 'overridden',
          overriddenBy: whereFrom(definition),
        });
      winners.set(key, {
        reading,
        definition: replaced ? { ...definition, overrides: whereFrom(replaced.definition) } : definition,
      });
    }
  }
  for (const [key, { definition, reading }] of winners) {
    // A chat cannot do without its own agent.
    const off = key === 'default' ? undefined : reading.isOff ? 'file' : offIn(key);
    if (off) catalog.inactive.push({ definition, reason: 'off', offIn: off });
    else catalog.agents.push(definition);
  }
  return catalog;
}

/** A built-in agent with what another tool's configuration says of its own agent of that name. It gains no right. */
function adjusted(builtin: AgentDefinition, by: AgentDefinition): AgentDefinition {
  return {
    ...builtin,
    description: by.description || builtin.description,
    instructions: by.instructions || builtin.instructions,
    model: by.model ?? builtin.model,
    modelOptions: by.modelOptions,
    maxTurns: by.maxTurns ?? builtin.maxTurns,
    tools: builtin.tools.filter((tool) => by.tools.includes(tool)),
    readOnly: builtin.readOnly || by.readOnly,
    rules: [...(builtin.rules ?? []), ...(by.rules ?? [])],
    delegateRules: by.delegateRules,
    neverAsks: by.neverAsks,
    delegates: by.delegates
      ? by.delegates.filter((name) => builtin.delegates?.includes(name) ?? true)
      : builtin.delegates,
    adjustedBy: by.file,
    warnings: by.warnings,
  };
}
