import type { Outcome } from '../../shared/events.ts';

const MOST_FACTS = 10;
const LONGEST_FACT = 300;

// Models dress a heading in Markdown, and may put it in the user's language.
const HEADING =
  /^[#*_\s]*(?:(verified(?: facts)?|已验证(?:的?事实)?)|(open|未完成|待办))[*_\s]*(?:[:：][*_\s]*(.*))?$/i;
const BULLET = /^\s*(?:[-*•]|\d+[.)])\s+(.*)/;
const NOTHING = /^(none|nothing|n\/a|无|没有)?[.。]?$/i;

export const isWordless = ({ status, text, problem }: Outcome): boolean =>
  problem?.code === 'replyEmpty' || (status === 'done' && !/[\p{L}\p{N}]/u.test(text));

/** The lists under `Verified:` and `Open:` in a subagent's last message. */
export function readReport(text: string): { facts: string[]; open: string[] } {
  const report = { facts: [] as string[], open: [] as string[] };
  let list: string[] | undefined;
  for (const line of text.split('\n').filter((content) => content.trim())) {
    const heading = HEADING.exec(line.trim());
    const entry = heading ? (heading[3] ?? '') : BULLET.exec(line)?.[1];
    if (heading) list = heading[1] ? report.facts : report.open;
    if (entry === undefined) list = undefined;
    else if (!NOTHING.test(entry.trim())) list?.push(entry.trim().slice(0, LONGEST_FACT).toWellFormed());
  }
  return { ...report, facts: report.facts.slice(0, MOST_FACTS) };
}
