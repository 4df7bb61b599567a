import type { TeamEstimate } from '../../shared/teams/api.ts';

const medianOf = (values: number[]): number => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;

export function estimateFrom(passes: { ms: number; cost: number | null }[]): TeamEstimate | undefined {
  if (passes.length === 0) return undefined;
  const costs = passes.flatMap(({ cost }) => cost ?? []);
  const dollars = { least: Math.min(...costs), median: medianOf(costs), most: Math.max(...costs) };
  return {
    runs: passes.length,
    medianMs: medianOf(passes.map(({ ms }) => ms)),
    dollars: costs.length > 0 ? dollars : undefined,
  };
}
