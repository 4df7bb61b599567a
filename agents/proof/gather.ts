import { argumentsOf } from '../../shared/calls.ts';
import { type AnyEvent, ROOT_AGENT } from '../../shared/events.ts';
import { foldRun } from '../../shared/fold-run.ts';
import type { Check, Help, ProofPage, TurnProof } from '../../shared/proof.ts';
import { EMPTY_RUN, type Item, labelOf, type RunView, type ToolItem } from '../../shared/run-view.ts';
import { bearingOf, evidenceOf, triesCommand } from '../orchestrator/evidence.ts';

const OUTPUT_LINES = 20;
const OUTPUT_CHARACTERS = 4000;

/** Something that ended in a turn. */
interface Step {
  seq: number;
  agentId: string;
  agent: string;
  item: Item;
}

const endOf = (output: string): string =>
  output.trimEnd().split('\n').slice(-OUTPUT_LINES).join('\n').slice(-OUTPUT_CHARACTERS);

function stepsOf(view: RunView, since: number): Step[] {
  const steps = Object.values(view.agents).flatMap(({ id, items }) =>
    items.map((item) => {
      const seq = item.kind === 'tool' ? (item.endedSeq ?? 0) : Number.parseInt(item.key);
      return { seq, agentId: id, agent: labelOf(view, id), item };
    }),
  );
  return steps.filter(({ seq }) => seq > since).toSorted((a, b) => a.seq - b.seq);
}

function helpFor({ call, escalation, result }: ToolItem): Help[] {
  const byMouse = call.name === 'computer' && result !== undefined && !result.failure;
  const byPerson = result?.view?.kind === 'page' && result.view.afterPerson;
  return [...(escalation || byMouse ? ['desktop' as const] : []), ...(byPerson ? ['person' as const] : [])];
}

function checksIn({ seq, agent, item }: Step, lastChange: number): Check[] {
  const base = { seq, agent, outdated: seq < lastChange, help: [] };
  if (item.kind === 'check') {
    const { command, exitCode, passed, output } = item;
    const verdict = passed ? 'passed' : 'failed';
    return [{ ...base, kind: 'command', agent: '', command, exitCode, byUser: true, verdict, output: endOf(output) }];
  }
  if (item.kind !== 'tool' || !item.result) return [];
  const { call, result } = item;
  const { view, text } = result;
  const verdict = bearingOf(item);
  if (!verdict) return [];
  if (triesCommand(item)) {
    const command = String(argumentsOf(call)['command']);
    const exitCode = view?.kind === 'command' ? view.exitCode : null;
    return [{ ...base, kind: 'command', command, exitCode, byUser: false, verdict, output: endOf(text) }];
  }
  if (call.name !== 'browser' || view?.kind !== 'page') return [];
  const help = helpFor(item);
  if (view.visits) {
    return view.visits.map(({ url, isSound, consoleErrors }) => {
      const output = consoleErrors.join('\n');
      return { ...base, kind: 'visit', url, help, verdict: isSound ? 'passed' : 'failed', output };
    });
  }
  if (!view.expected && !item.escalation && verdict === 'passed') return [];
  // The first line is Cadre's own. What follows may be a desktop agent's account.
  const output = item.escalation?.join('\n') ?? /^Error: (.*)/m.exec(result.failure ? text : '')?.[1] ?? '';
  // With nothing expected, only the desktop agent's word says that it worked.
  const isHearsay = !view.expected && verdict === 'passed';
  return [{ ...base, kind: 'page', call, view, help, verdict: isHearsay ? 'none' : verdict, output }];
}

function pagesIn(steps: Step[], view: RunView, since: number, lastChange: number): ProofPage[] {
  const pages = new Map<string, ProofPage>();
  for (const { seq, agentId, agent, item } of steps) {
    if (item.kind !== 'tool' || item.call.name !== 'browser' || item.result?.view?.kind !== 'page') continue;
    const { view: seen, images = [] } = item.result;
    const isLoad = /^(open|reload|patrol)$/.test(String(argumentsOf(item.call)['action']));
    for (const { url, consoleErrors } of seen.visits ?? [seen]) {
      if (!url || url === 'about:blank') continue;
      const known = pages.get(`${agentId} ${url}`);
      const kept = isLoad ? undefined : known;
      pages.set(`${agentId} ${url}`, {
        agent,
        url,
        title: (url === seen.url && seen.title) || (known?.title ?? ''),
        consoleErrors: [...new Set([...(kept?.consoleErrors ?? []), ...consoleErrors])],
        outdated: seq < lastChange,
        images: [...(kept?.images ?? []), ...images],
      });
    }
  }
  for (const { seq, agentId, url, image } of view.captures)
    if (seq > since) pages.get(`${agentId} ${url}`)?.images.push(image);
  return [...pages.values()];
}

/** Of the view's latest turn. Nothing if it neither ran nor changed anything. */
function proofOf(view: RunView): TurnProof[] {
  if (!view.turn) return [];
  const { seq, at } = view.turn;
  const steps = stepsOf(view, seq);
  const calls = steps.flatMap(({ item }) => (item.kind === 'tool' ? [item] : []));
  const lastChange = calls.findLast((call) => bearingOf(call) === 'none' && !triesCommand(call))?.endedSeq ?? 0;
  const checks = steps.flatMap((step) => checksIn(step, lastChange));
  const pages = pagesIn(steps, view, seq, lastChange);
  if (checks.length + pages.length === 0 && !view.outcome?.checked) return [];

  const said = (view.agents[ROOT_AGENT]?.items ?? []).flatMap((item) =>
    item.kind === 'message' && item.sender === 'user' ? [item] : [],
  );
  // A resumed turn has no message of its own.
  const asked = (said.find(({ key }) => Number(key) > seq) ?? said.at(-1))?.message.text.slice(0, 300) ?? '';
  const help = [...new Set(calls.filter(({ endedSeq = 0 }) => endedSeq > lastChange).flatMap(helpFor))];
  return [{ seq, at, asked, verdict: view.working ? undefined : evidenceOf(view), help, checks, pages }];
}

/** Latest turn first. */
export function gatherProof(events: AnyEvent[]): TurnProof[] {
  const starts = events.flatMap(({ type }, at) => (type === 'turn.started' ? [at] : []));
  let view = EMPTY_RUN;
  return [0, ...starts]
    .flatMap((from, turn) => proofOf((view = foldRun(view, events.slice(from, starts[turn])))))
    .toReversed();
}
