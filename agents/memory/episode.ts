import { type Outcome, ROOT_AGENT } from '../../shared/events.ts';
import type { Stage } from '../orchestrator/stage.ts';
import { keep, withoutSecrets } from './facts.ts';
import { fingerprints } from './files.ts';
import { hasReadOutside } from './outside.ts';

const MOST_FILES = 6;
// A secret that a cut would leave in part must still be seen whole.
const SCANNED = 4000;

/** Notes what a turn did and how it ended. From a run that read outside text, nothing that a model wrote is kept. */
export function recordEpisode({ run, journal }: Stage, { status, text, checked }: Outcome, changed: string[]): void {
  const { services, workspace } = run;
  const { agents, turn } = journal.view;
  const own = Object.values(agents).filter(({ assignedSeq }) => assignedSeq > (turn?.seq ?? 0));
  const items = agents[ROOT_AGENT]?.items.filter((item) => item.kind === 'message') ?? [];
  const asked =
    items.findLast(({ sender, key }) => sender === 'user' && Number(key) > (turn?.seq ?? 0)) ??
    items.findLast(({ sender }) => sender === 'user');
  if (!asked || !own.some(({ step }) => step > 0)) return;

  const brief = (words: string, length: number): string => {
    const clean = withoutSecrets(words.slice(0, SCANNED), services).replace(/\s+/g, ' ').trim();
    return clean.length > length ? `${clean.slice(0, length).toWellFormed()}…` : clean;
  };
  const isOwnWords = !hasReadOutside(journal.view);
  const facts = [...new Set(own.flatMap(({ outcome }) => outcome?.facts ?? []))].join('; ');
  const named = changed.slice(0, MOST_FILES).join(', ') + (changed.length > MOST_FILES ? ', …' : '');
  const parts = [
    `“${brief(asked.message.text, 160)}” → ${status}${checked && checked !== 'none' ? `, check ${checked}` : ''}.`,
    journal.agents.get(ROOT_AGENT)?.copy && 'It worked in a copy.',
    changed.length > 0 && (isOwnWords ? `Changed ${named}.` : `Changed ${changed.length} files.`),
    // Tables and code cannot be read on one line.
    isOwnWords && brief(text.replace(/^(```[^]*?(^```|$(?![^]))|\|.*)/gm, ''), 240),
    isOwnWords && facts && `Verified: ${brief(facts, 240)}`,
  ];
  keep(services, {
    project: workspace,
    kind: 'episode',
    text: parts.filter(Boolean).join(' '),
    at: Date.now(),
    runId: run.id,
    files: isOwnWords ? fingerprints(workspace, changed) : {},
    pinned: false,
    superseded: false,
    unconfirmed: false,
  });
}
