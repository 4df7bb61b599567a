import { homedir } from 'node:os';
import { join, parse, resolve } from 'node:path';
import picomatch from 'picomatch';
import type { AgentDefinition, ToolName } from '../../../shared/agent.ts';
import type { Situation } from '../../harness/situation.ts';
import { byPrograms, byUnconfined, running, typicalCommands } from './commands.ts';
import { patternsOn, type Probe, type Way } from './probe.ts';

const SOME_FILE = 'some-file';
const READERS: ToolName[] = ['read', 'list', 'glob', 'grep', 'lsp'];
const WRITERS: ToolName[] = ['write', 'edit'];

const reading = (path: string): Way => ({ tools: READERS, access: { kind: 'read', path } });
const writing = (path: string): Way => ({ tools: WRITERS, access: { kind: 'write', path } });
const elsewhereIn = (folder: string): string => join(folder, 'elsewhere', SOME_FILE);
const outside = ({ workspace }: Situation): string => elsewhereIn(parse(workspace).root);

/** A path that a glob matches. */
function exampleOf(glob: string, { workspace }: Situation): string {
  const path = glob
    .replace(/\{([^,}]*)[^}]*\}|\[(.)[^\]]*\]/g, '$1$2')
    .replace(/\*+/g, SOME_FILE)
    .replaceAll('?', 'x');
  return resolve(workspace, path.replace(/^~(?=\/|$)/, homedir));
}

/** Less those that only add what is inside another, as `docs/*` does to `docs`. */
function ruledPaths(situation: Situation, subject: 'read' | 'write'): string[] {
  const patterns = patternsOn(situation, subject);
  return patterns.filter((match) => !patterns.some((other) => match.replace('**', '*') === `${other}/*`));
}

export function readProbes({ tools }: AgentDefinition, situation: Situation): Probe[] {
  const ruled = ruledPaths(situation, 'read');
  const byTools: Probe[] = [
    ...ruled.map((detail): Probe => ({ what: 'readPath', detail, ways: [reading(exampleOf(detail, situation))] })),
    { what: ruled.length > 0 ? 'readOthers' : 'read', ways: [reading(join(situation.cwd, SOME_FILE))] },
    { what: 'readOutside', ways: [reading(outside(situation))] },
  ];
  if (!tools.includes('bash')) return byTools;
  const commands = [`cat ${SOME_FILE}`, ...typicalCommands(situation)];
  const byShell: Probe = { what: 'readByShell', ways: commands.map((command) => running(command)) };
  return READERS.some((tool) => tools.includes(tool)) ? [...byTools, byShell] : [byShell];
}

/** The sandbox knows only folders, so `src/*.css` opens all of `src` to commands. The empty one is the workspace. */
const foldersOpenedBy = (writes: string[]): string[] => [
  ...new Set(
    writes
      .map((glob) => picomatch.scan(glob))
      .filter(({ isGlob, glob }) => isGlob && !/^\*\*(\/\*)?$/.test(glob))
      .map(({ base }) => base),
  ),
];

export function writeProbes(definition: AgentDefinition, situation: Situation): Probe[] {
  const { tools, writes, workingDir, readOnly } = definition;
  const bounds = writes?.join(', ') ?? workingDir;
  const owned = writing(writes?.[0] ? exampleOf(writes[0], situation) : join(situation.cwd, SOME_FILE));
  const ruled = ruledPaths(situation, 'write');
  const hasTools = WRITERS.some((tool) => tools.includes(tool));
  const shellWrites = tools.includes('bash') && !readOnly && !(situation.sandboxed && writes?.length === 0);
  const programs = shellWrites ? byPrograms(situation) : [];
  const opened = shellWrites && situation.sandboxed ? foldersOpenedBy(writes ?? []) : [];
  const opensAll = opened.includes('') && !workingDir;
  const others = [writing(elsewhereIn(situation.workspace)), ...(opensAll ? programs : byUnconfined(situation))];

  const probes = ruled.map((detail): Probe => ({
    what: 'writePath',
    detail,
    ways: [writing(exampleOf(detail, situation))],
  }));
  if (shellWrites && !hasTools) probes.push({ what: 'editTools', ways: [] });
  else if (bounds) probes.push({ what: 'writeIn', detail: bounds, ways: [owned] });
  else probes.push({ what: ruled.length > 0 ? 'writeOthers' : 'write', ways: [owned] });
  if (bounds) probes.push({ what: 'writeOthers', ways: others });

  // Neither taking the editing tools away nor a rule on paths stops a program from writing.
  const isRuled = definition.rules?.some(({ on }) => on === 'write');
  const detail = opened.map((folder) => folder || (workingDir ?? '.')).join(', ');
  if (opened.length > 0 && !opensAll) probes.push({ what: 'writeByShellUnder', detail, ways: programs });
  if (shellWrites && (!hasTools || isRuled))
    probes.push({
      what: bounds ? 'writeByShellIn' : 'writeByShell',
      detail: bounds,
      ways: [running(`touch ${SOME_FILE}`), ...programs],
    });
  return [...probes, { what: 'writeOutside', ways: [writing(outside(situation)), ...byUnconfined(situation)] }];
}
