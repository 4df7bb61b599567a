import { statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { ProblemError, problemOf } from '../../../shared/problems.ts';
import type { Team } from '../../../shared/teams/schema.ts';
import { readDefinitionFile } from '../../definitions/definition-file.ts';
import { resourcePath } from '../../paths.ts';
import { isMarkdownTeam, readMarkdownTeam } from './markdown.ts';
import { builtinTeamFiles, ownTeamFiles, type TeamFile } from './places.ts';
import { type Reading, readYamlTeam } from './yaml.ts';

export interface Volume extends TeamFile, Reading {
  /** For a file that cannot be read, the name that it seems to have. */
  name: string;
}

const stemOf = (file: string): string => basename(file).replace(/\.[^.]+$/, '');
const folded = (name: string): string => name.normalize('NFKC').trim().toLowerCase();
const same = (one: string, other: string): boolean => folded(one) === folded(other);

/** The latest reading of each file. A turn lists the teams and then loads one, and parsing is most of the cost of both. */
const readings = new Map<string, { text: string; volume: Volume }>();

export function readTeam({ file, source }: TeamFile, text: string): Volume {
  const known = readings.get(file);
  if (known?.text === text && known.volume.source === source) return known.volume;
  const reading = (/\.md$/i.test(file) ? readMarkdownTeam : readYamlTeam)(file, text, source);
  const name = reading.team?.name ?? /^name *: *["']?([^"'#\r\n]+)/im.exec(text)?.[1]?.trim() ?? stemOf(file);
  const volume = { ...reading, file, source, name };
  readings.set(file, { text, volume });
  return volume;
}

async function open(place: TeamFile): Promise<Volume> {
  const { file } = place;
  try {
    return readTeam(place, (await readDefinitionFile(file)) ?? '');
  } catch (error) {
    const start = { line: 1, column: 1 };
    const findings = [{ file, ...start, path: [], severity: 'error' as const, problem: problemOf(error) }];
    return { ...place, name: stemOf(file), findings, placeOf: () => start };
  }
}

let builtins: Promise<Volume[]> | undefined;

/** The teams that a workspace can use, read at first need. */
export class Library {
  readonly #home: string;
  readonly #workspace: string;
  #own?: Promise<Volume[]>;

  constructor(home: string, workspace: string) {
    this.#home = home;
    this.#workspace = workspace;
  }

  /** The user's own. A Markdown file with no members, such as `meet-the-team.md`, is just prose. */
  own(): Promise<Volume[]> {
    const isProse = ({ file, findings }: Volume): boolean =>
      isMarkdownTeam(file) &&
      findings.some(({ problem }) => problem.code === 'teamNoMembers' || problem.code === 'teamNoPhases');
    return (this.#own ??= Promise.all(ownTeamFiles(this.#home, this.#workspace).map(open)).then((volumes) =>
      volumes.filter((volume) => !isProse(volume)),
    ));
  }

  async all(): Promise<Volume[]> {
    return [...(await (builtins ??= Promise.all(builtinTeamFiles().map(open)))), ...(await this.own())];
  }

  sourceOf(file: string): Team['source'] {
    if (dirname(file) === resourcePath('teams')) return 'builtin';
    return dirname(file) === join(this.#home, 'teams') ? 'home' : 'workspace';
  }

  /** By its name, its file's name, or its file's path. */
  async find(name: string): Promise<Volume | undefined> {
    const file = resolve(this.#workspace, name);
    if (/\.(ya?ml|md)$/i.test(name) && statSync(file, { throwIfNoEntry: false }))
      return open({ file, source: this.sourceOf(file) });
    const isIt = (volume: Volume): boolean => same(volume.name, name) || same(stemOf(volume.file), name);
    return (await this.own()).findLast(isIt) ?? (await this.all()).findLast(isIt);
  }

  async require(name: string): Promise<Volume> {
    const volume = await this.find(name);
    if (volume) return volume;
    throw new ProblemError('teamMissing', {
      name,
      names: [...new Set((await this.all()).map((each) => each.name))].join(', '),
    });
  }
}
