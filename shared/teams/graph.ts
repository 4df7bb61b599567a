interface Node {
  id: string;
  needs: readonly string[];
}

function reach(starts: readonly string[], next: (id: string) => readonly string[]): Set<string> {
  const seen = new Set(starts);
  for (const id of seen) for (const other of next(id)) seen.add(other);
  return seen;
}

/** The steps that come before one, nearest first. It is among them only if it lies on a cycle. */
export function stepsBefore(steps: readonly Node[], id: string): Set<string> {
  const needs = new Map(steps.map((step) => [step.id, step.needs]));
  return reach(needs.get(id) ?? [], (each) => needs.get(each) ?? []);
}

/** These steps, and all that depend on them. */
export function stepsFrom(steps: readonly Node[], ids: readonly string[]): Set<string> {
  const links = Map.groupBy(
    steps.flatMap(({ id, needs }) => needs.map((need) => ({ id, need }))),
    ({ need }) => need,
  );
  return reach(ids, (each) => links.get(each)?.map(({ id }) => id) ?? []);
}
