// From what a run recorded to a check.
import type { Check, Recording, Step } from '../../shared/checks.ts';
import type { EventBody } from '../../shared/events.ts';
import { ProblemError } from '../../shared/problems.ts';
import { actionOf, asserts } from './schema.ts';
import { variablesIn } from './variables.ts';

interface Entry extends Recording {
  hadErrors: boolean;
}

/** The agent whose page a call worked on. The desktop agent works on its parent's. */
function ownerOf(agentId: string, events: EventBody[]): string {
  const created = events.find((event) => event.type === 'agent.created' && event.agentId === agentId);
  return created?.type === 'agent.created' && created.definition.name === 'desktop'
    ? (created.parentId ?? agentId)
    : agentId;
}

/** The agent that last did something in a browser. */
export function lastToBrowse(events: EventBody[]): string | undefined {
  const last = events.findLast((event) => event.type === 'tool.ended' && event.result.recording);
  return last?.type === 'tool.ended' ? ownerOf(last.agentId, events) : undefined;
}

/**
 * What was done before a file was edited was done to other code, so the session begins again at the next load,
 * as it does after a save. After a sign-in it cannot, since the pages that follow depend on that.
 */
function sessionOf(events: EventBody[], agentId: string): Entry[] {
  let entries: Entry[] = [];
  let isOutdated = false;
  for (const event of events) {
    if (event.type !== 'tool.ended') continue;
    const { recording, view } = event.result;
    isOutdated ||= view?.kind === 'diff' || recording?.isSaved === true;
    if ((view?.kind !== 'page' && !recording) || ownerOf(event.agentId, events) !== agentId) continue;
    const entry = { steps: [], ...recording, hadErrors: view?.kind === 'page' && view.consoleErrors.length > 0 };
    if (entry.loaded) {
      const steps = entries.flatMap((each) => each.steps);
      const isIdle = steps.every((step) => !asserts(step) && step.open === entry.loaded?.url);
      if (isIdle || (isOutdated && variablesIn(steps).length === 0)) entries = [];
      isOutdated = false;
    }
    if (entries.length > 0) entries.push(entry);
    else if (entry.loaded) {
      const { go: _reload, ...first } = entry.steps[0] ?? {};
      entries.push({ ...entry, steps: [{ open: entry.loaded.url, ...first }] });
    }
  }
  return entries;
}

/** Each run of desktop steps gets an assertion, and so does the last step. */
function withAssertions(entries: Entry[]): Step[] {
  const steps: Step[] = [];
  let shows: string | undefined;
  let isDesktopUnproved = false;
  function settle(): void {
    if (shows) steps.push({ expect: shows });
    else if (isDesktopUnproved) steps.push({ redrawn: true });
    isDesktopUnproved = false;
  }
  for (const entry of entries) {
    for (const step of entry.steps) {
      if (isDesktopUnproved && actionOf(step) && !step.desktop && !step.dialog) settle();
      steps.push(step);
      isDesktopUnproved = !asserts(step) && (isDesktopUnproved || step.desktop !== undefined);
      shows = undefined;
    }
    shows = entry.shows ?? shows;
  }
  if (!steps.slice(-1).every(asserts)) settle();
  return steps;
}

export function composeCheck(events: EventBody[], agentId: string | undefined, login?: string): Check {
  const entries = agentId === undefined ? [] : sessionOf(events, agentId);
  const steps = withAssertions(entries);
  if (steps.length === 0) throw new ProblemError('checkNoSession');
  if (!steps.some(asserts)) throw new ProblemError('checkNoAssertion');
  const consoleErrors = entries.some(({ hadErrors }) => hadErrors) ? 'ignore' : undefined;
  return { server: entries[0]?.loaded?.server, login, consoleErrors, steps };
}
