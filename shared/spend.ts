import type { Usage } from './messages.ts';
import { NO_SPEND, type Spend } from './run-view.ts';

export const spendOf = ({ usage, cost }: { usage?: Usage; cost?: number }): Spend => ({
  ...NO_SPEND,
  ...usage,
  cost: cost ?? 0,
  unpriced: cost === undefined,
});

export function addSpend(one: Spend, other: Spend): Spend {
  return {
    input: one.input + other.input,
    cacheRead: one.cacheRead + other.cacheRead,
    cacheWrite: one.cacheWrite + other.cacheWrite,
    output: one.output + other.output,
    cost: one.cost + other.cost,
    unpriced: one.unpriced || other.unpriced,
  };
}
