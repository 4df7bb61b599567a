import { diffChars } from 'diff';

/** The name that `typed` is most likely a slip for, if any is near enough. */
export function nearest(typed: string, names: readonly string[]): string | undefined {
  const maxEditLength = typed.length > 4 ? 3 : 2;
  const distances = names.flatMap((name) => {
    const changes = diffChars(typed.toLowerCase(), name.toLowerCase(), { maxEditLength });
    const changed = changes?.filter(({ added, removed }) => added || removed);
    return changed ? [{ name, distance: changed.reduce((sum, { count }) => sum + count, 0) }] : [];
  });
  return distances.toSorted((a, b) => a.distance - b.distance)[0]?.name;
}
