import type { Stats } from 'node:fs';
import type { Edit, Transition, Version } from '../../shared/undo.ts';
import { type Found, look, statsOf, versionIn } from './disk.ts';
import type { Blame, Evidence } from './evidence.ts';
import { foldersAbove } from './names.ts';
import { paced } from './pace.ts';
import { type Checkpoint, compare, missingFrom } from './snapshot.ts';
import { ABSENT, type Contents, hasContent, idOf, UNHELD } from './versions.ts';

/** A file as it was at some moment between two checkpoints, and who brought it there. */
export interface Sighting {
  found: Found;
  blame?: Blame;
}

export interface Interval {
  earlier: Checkpoint;
  later: Checkpoint;
  evidence: Evidence;
  /** By path, oldest first. They keep the run's change apart from someone else's in the same file. */
  sightings?: Map<string, Sighting[]>;
}

/** The run's share of what changed between two checkpoints. Contents that neither holds are left in `contents`. */
export async function findEdits(contents: Contents, interval: Interval): Promise<Edit[]> {
  const { earlier, later, evidence, sightings = new Map<string, Sighting[]>() } = interval;
  const { workspace } = contents.repository.run;
  const [wasMissing, isMissing] = [missingFrom(earlier), missingFrom(later)];
  const changed = new Map<string, Transition>();
  const changedFolders = new Set<string>();
  await paced(await compare(contents.repository, earlier, later), (change) => {
    changed.set(change.path, change);
    for (const folder of foldersAbove(change.path)) changedFolders.add(`${folder}/`);
  });
  const unheld = [...earlier.unheld, ...later.unheld];
  const wasMovedIn = movedInTest(workspace, interval, [...changed.values()]);
  const edits: Edit[] = [];

  function follow(path: string): void {
    const change = changed.get(path);
    const seen = sightings.get(path) ?? [];
    const stats = change?.after === ABSENT && seen.length === 0 ? undefined : statsOf(workspace, path);
    // A file that is too large for a checkpoint is not read each time, but only when its date has changed.
    if (!change && seen.length === 0 && stats && !evidence.isRecent(stats.ctimeMs)) return;
    const keep = (found: Found): Version => {
      const version = versionIn(found);
      return version === change?.before || version === change?.after ? version : contents.add(version, found.bytes);
    };
    const found = change && change.after !== UNHELD ? undefined : look(workspace, path);
    const last = found ? keep(found) : (change?.after ?? ABSENT);
    const isLeftOut = wasMissing(path) === UNHELD || isMissing(path) === UNHELD;
    let before = change?.before ?? (isLeftOut ? wasMissing(path) : last);
    const own: Edit[] = [];

    function step(after: Version, dated: Stats | undefined, blame: () => Blame | undefined): void {
      // With no content to compare, only its date tells whether it changed or merely came into view.
      const differs = before === UNHELD && dated ? evidence.isRecent(dated.ctimeMs) : before !== after;
      const who = differs && blame();
      const previous = own.at(-1);
      if (who && previous?.after === before && isSame(previous, who)) previous.after = after;
      else if (who) own.push({ path, before, after, ...who });
      before = after;
    }
    // Of a file in an ignored folder nothing is known until it is first seen, not even whether it was there.
    if (before === UNHELD && seen[0] && !seen[0].found.stats && !earlier.unheld.includes(path)) before = ABSENT;
    for (const { found: then, blame } of seen) step(keep(then), then.stats, () => blame);
    const dated = last === ABSENT ? undefined : stats;
    step(last, dated, () => evidence.blame(path, dated));

    for (const edit of own) {
      if (edit.before === ABSENT && !edit.byTool && dated && wasMovedIn(edit, dated)) edit.doubtful = true;
      if (edit.before !== edit.after || edit.before === UNHELD) edits.push(edit);
    }
  }

  /** An ignored folder that came or went is reported as a whole. */
  function followFolder(path: string): void {
    const name = path.slice(0, -1);
    const stats = statsOf(workspace, name);
    const [before, after] = [wasMissing(path), stats ? UNHELD : ABSENT];
    const who = before !== after && !changedFolders.has(path) && evidence.blame(name, stats);
    if (who) edits.push({ path, before, after, ...who });
  }

  const paths = new Set([...changed.keys(), ...sightings.keys(), ...unheld]);
  await paced(paths, (path) => (path.endsWith('/') ? followFolder(path) : follow(path)));
  return edits;
}

/** Tells a new file that may be the user's own, moved here from where no checkpoint holds it. Deleting it would lose it. */
function movedInTest(
  workspace: string,
  { earlier, evidence }: Interval,
  changes: Transition[],
): (edit: Edit, stats: Stats) => boolean {
  const replaced = new Set(changes.map(({ before }) => idOf(before)));
  const lostHeld = changes.some(({ after }) => after === ABSENT);
  const lostUnheld = earlier.unheld.some((path) => !statsOf(workspace, path));
  const hasUnheldFolder = earlier.unheld.some((path) => path.endsWith('/'));
  return ({ after }, { birthtimeMs }) => {
    if (evidence.isRecent(birthtimeMs) || (hasContent(after) && replaced.has(idOf(after)))) return false;
    // Some file systems give 0 for every file's birth.
    return lostUnheld || (birthtimeMs > 0 && (hasUnheldFolder || !lostHeld));
  };
}

const isSame = (one: Blame, other: Blame): boolean =>
  one.doubtful === other.doubtful && one.byTool === other.byTool && one.agentIds.join() === other.agentIds.join();
