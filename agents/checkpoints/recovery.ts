import { readFileSync, writeFileSync } from 'node:fs';
import { diffsOf } from '../../shared/results.ts';
import { isTeamEvent } from '../../shared/teams/view.ts';
import { join } from 'node:path';
import type { RunEvent } from '../../shared/events.ts';
import { findEdits } from './edits.ts';
import { Evidence, type Span } from './evidence.ts';
import type { Progress } from './history.ts';
import type { Repository } from './repository.ts';
import { type Checkpoint, takeSnapshot } from './snapshot.ts';
import type { Contents } from './versions.ts';

export const HEARTBEAT_MS = 1000;

const CHANGING_TOOLS = new Set(['bash', 'process', 'write', 'edit', 'lsp']);

const lifeSign = ({ own }: Repository, turn: number): string => join(own, `alive-${turn}`);

/** Notes that a command is still running, so that after a crash its changes can be told from later ones. */
export function markAlive(repository: Repository, turn: number): void {
  try {
    // Appended, since a kill between emptying a file and filling it would lose the time.
    writeFileSync(lifeSign(repository, turn), `\n${Date.now()}`, { flag: 'a' });
  } catch {
    // Without it, more files are doubtful.
  }
}

function lastAlive(repository: Repository, turn: number): number {
  try {
    return Number(readFileSync(lifeSign(repository, turn), 'latin1').slice(-20).split('\n').at(-1));
  } catch {
    return 0;
  }
}

/** The closing checkpoints that a crash kept turns from taking, judged from the files now and the times of the calls. */
export async function recoverTurns(contents: Contents, events: RunEvent[], now?: Checkpoint): Promise<Progress[]> {
  const { repository } = contents;
  const open = new Map<number, Checkpoint>();
  for (const event of events) {
    if (event.type !== 'checkpoint.taken') continue;
    if (event.closing) open.delete(event.turn);
    else open.set(event.turn, event);
  }
  if (open.size === 0) return [];
  const later = now ?? (await takeSnapshot(repository, repository.run.workspace));
  const recovered: Progress[] = [];
  for (const [turn, earlier] of open) {
    const next = events.find(({ type, seq }) => type === 'turn.started' && seq > turn)?.seq ?? Infinity;
    const own = events.filter(({ seq }) => turn < seq && seq < next);
    const evidence = evidenceIn(own, repository.run.workspace, lastAlive(repository, turn));
    evidence.restart(earlier.began);
    const edits = await findEdits(contents, { earlier, later, evidence });
    await contents.save(edits.map(({ after }) => after));
    recovered.push({ turn, checkpoint: later, edits, closing: true });
  }
  return recovered;
}

function evidenceIn(events: RunEvent[], workspace: string, alive: number): Evidence {
  const evidence = new Evidence(workspace, 0);
  const changing = new Set<string>();
  const running = new Map<string, Span>();
  function finish(key: string, to: number): void {
    const span = running.get(key);
    if (span) evidence.spans.push({ ...span, to });
    running.delete(key);
  }
  for (const event of events) {
    if (isTeamEvent(event) || !('agentId' in event)) continue;
    const { agentId, at } = event;
    const key = `${agentId} ${'callId' in event ? event.callId : ''}`;
    if (event.type === 'model.replied' || event.type === 'call.made') {
      const calls = event.type === 'call.made' ? [event.call] : event.message.calls;
      for (const { id, name } of calls) if (CHANGING_TOOLS.has(name)) changing.add(`${agentId} ${id}`);
    } else if (event.type === 'tool.started' ? changing.has(key) : isMerging(event)) {
      running.set(key, { agentId, from: at, to: Infinity });
    } else if (event.type === 'checkpoint.copy') {
      finish(key, at);
    } else if (event.type === 'tool.ended' && event.result.failure !== 'unknown') {
      finish(key, at);
      for (const { path } of diffsOf(event.result.view)) evidence.inside.set(path, at);
    }
  }
  for (const span of running.values())
    evidence.spans.push({ ...span, to: Math.max(span.from, alive) }, { ...span, unsure: true });
  return evidence;
}

const isMerging = (event: RunEvent): boolean => event.type === 'checkpoint.copy' && event.state === 'merging';
