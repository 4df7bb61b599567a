import { existsSync, globSync } from 'node:fs';
import { basename, dirname, relative, resolve, sep } from 'node:path';
import type { Problem } from '../../shared/problems.ts';
import { nameKey } from '../definitions/catalog.ts';
import { pathIn } from '../definitions/imports/references.ts';
import type { Homes } from '../definitions/places.ts';
import { type Found, scanPlaces } from '../definitions/scan.ts';
import type { Workspace } from '../definitions/settings.ts';
import { isInside } from '../files/real-path.ts';
import { existing } from '../harness/sandbox/mounts.ts';
import { type GuideFile, readGuideFile } from './guide-file.ts';
import type { Guide } from './guide.ts';
import { Knowledge } from './knowledge.ts';
import { type GuidePlace, guidePlaces } from './places.ts';
import { isFile, Sources } from './sources.ts';

const MOST_LISTED_FILES = 100;

// By file, for as long as it is unchanged.
const parsed = new Map<string, { stamp: string; read: GuideFile }>();

/** All the guides of a workspace but its nested instructions. It opens nothing but files, and never throws. */
export async function loadKnowledge(homes: Homes, workspace: Workspace): Promise<Knowledge> {
  const sources = new Sources(homes, workspace);
  const { found, links, problems } = scanPlaces(guidePlaces(homes, workspace.path, existsSync));
  for (const problem of problems) sources.note(String(problem.params?.['file']), 'error', problem);

  // Following a path is the slow part of loading, and few hold a link.
  const places = [...new Set(found.map(({ place }) => place.path))];
  const linked = [...links, ...places.filter((path) => existing(path) !== path)];
  const isLinked = (path: string): boolean => linked.some((link) => path.startsWith(link));
  const real = (path: string): string => (isLinked(path) && existing(path)) || path;

  const instructions: Guide[] = [];
  const named: Named[] = [];
  const broken = new Map<string, Problem>();
  const brokenRules = new Map<string, Problem>();
  for (const each of distinct(found, real)) {
    const { place, file } = each;
    const { kind, source } = place;
    // Nothing of a list is sent, and each file that it names is looked at.
    if (kind !== 'list' && isLinked(file) && !sources.mayUse({ file, source }, 'link', file)) continue;
    if (kind === 'instructions' || kind === 'list') {
      for (const path of kind === 'list' ? await listedIn(file, place, sources) : [file]) {
        const guide =
          instructions.some((other) => other.file === path) || (await sources.instructions({ file: path, source }));
        if (typeof guide === 'object') instructions.push(guide);
      }
      continue;
    }
    if (kind === 'skill' && isLinked(file) && !sources.mayUse({ file, source }, 'link', dirname(file))) continue;
    const read = await open(each, kind, sources);
    if (!read) continue;
    const { guide, name, body, findings } = read;
    sources.findings.push(...findings);
    const error = findings.find(({ severity }) => severity === 'error');
    if (error) (kind === 'rule' ? brokenRules : broken).set(nameKey(name), error.problem);
    if (!guide) continue;
    if (kind !== 'rule') broken.delete(nameKey(name));
    const passages =
      kind === 'rule'
        ? await sources.withImports(guide, body, guide.apply === 'always')
        : [sources.passage(file, body)];
    named.push({
      place,
      guide: { ...guide, passages, folder: kind === 'skill' ? real(dirname(file)) : undefined },
    });
  }
  // A rule replaces nothing of another kind, so neither does a broken one.
  for (const { guide } of named) brokenRules.delete(nameKey(guide.name));
  return new Knowledge([...instructions, ...settleNames(named)], new Map([...brokenRules, ...broken]), sources);
}

/** Each file once, though tools often share theirs by links. A `SKILL.md` within a skill is one of its files. */
function distinct(found: Found<GuidePlace>[], real: (path: string) => string): Found<GuidePlace>[] {
  const isSkill = ({ place, file }: Found<GuidePlace>): boolean =>
    place.kind === 'skill' && basename(file).toLowerCase() === 'skill.md' && dirname(file) !== place.path;
  const skillFolders = new Set(found.filter(isSkill).map(({ file }) => dirname(file)));
  const isInSkill = (path: string): boolean =>
    dirname(path) !== path && (skillFolders.has(dirname(path)) || isInSkill(dirname(path)));
  const seen = new Set<string>();
  return found
    .filter((each) => each.place.kind !== 'skill' || (isSkill(each) && !isInSkill(dirname(each.file))))
    .filter(({ place, file }) => seen.size < seen.add(`${place.kind} ${real(file)}`).size);
}

async function open(
  { place, file, stamp }: Found<GuidePlace>,
  kind: 'rule' | 'skill' | 'command',
  sources: Sources,
): Promise<GuideFile | undefined> {
  const key = `${place.source} ${file}`;
  const known = parsed.get(key);
  if (known?.stamp === stamp) return known.read;
  const text = await sources.read(file);
  if (text === undefined) return undefined;
  const read = readGuideFile(place, kind, file, text);
  parsed.set(key, { stamp, read });
  return read;
}

/** The files that OpenCode's `instructions` name. A broken configuration is reported with its agents. */
async function listedIn(file: string, { source }: GuidePlace, sources: Sources): Promise<string[]> {
  const { scanJsonc } = await import('../definitions/syntax/jsonc.ts');
  const { data, locate } = scanJsonc((await sources.read(file)) ?? '');
  const root = sources.workspace.path;
  const entries = Array.isArray(data['instructions']) ? data['instructions'] : [];
  return entries.flatMap((entry: unknown, index) => {
    if (typeof entry !== 'string' || entry.includes('\0')) return [];
    const position = locate(['instructions', index]);
    if (/^https?:/.test(entry)) {
      sources.note(file, 'warning', { code: 'instructionsRemote', params: { url: entry } }, position);
      return [];
    }
    const pattern = pathIn(root, entry, sources.homes.env);
    const mayUse = (path: string): boolean => sources.mayUse({ file, source }, 'instructions', path, position);
    const isOwn = isInside(root, pattern);
    if (!isOwn && !mayUse(pattern)) return [];
    const exclude = (path: string): boolean => basename(path) === 'node_modules';
    const paths = globSync(isOwn ? relative(root, pattern) : pattern, { cwd: root, exclude })
      .map((path) => resolve(root, path))
      .filter(isFile)
      .toSorted()
      .slice(0, MOST_LISTED_FILES);
    return isOwn ? paths.filter(mayUse) : paths;
  });
}

interface Named {
  place: GuidePlace;
  guide: Guide;
}

/**
 * A later skill or command replaces an earlier one of its name, and a workspace's rule the home's rule of the same
 * tool. Any other two that share a name are both kept, the second under a longer one.
 */
function settleNames(named: Named[]): Guide[] {
  const winners = new Map<string, Named>();
  for (const entry of named) {
    const { place, guide } = entry;
    const route = relative(place.path, guide.file).replaceAll(sep, ':');
    const keyOf = (): string => (guide.kind === 'rule' ? `${place.tool} ${route}` : nameKey(guide.name));
    if (guide.kind === 'command' && winners.get(keyOf())?.place === place) guide.name = route.replace(/\.md$/i, '');
    const replaced = winners.get(keyOf());
    if (replaced) replaced.guide.overriddenBy = guide.file;
    winners.set(keyOf(), entry);
  }
  const guides = named.map(({ guide }) => guide);
  const taken = new Set(guides.filter(({ kind }) => kind !== 'rule').map(({ name }) => nameKey(name)));
  for (const rule of guides.filter(({ kind, overriddenBy }) => kind === 'rule' && !overriddenBy).toReversed()) {
    const stem = rule.name;
    for (let count = 2; taken.has(nameKey(rule.name)); count++) rule.name = `${stem}-${count}`;
    taken.add(nameKey(rule.name));
  }
  return guides;
}
