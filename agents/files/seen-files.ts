import { hash } from 'node:crypto';
import type { Caller } from '../harness/tool.ts';

/** What each file held when each of a run's agents last saw it. */
class Sightings extends Map<string, string> implements AsyncDisposable {
  async [Symbol.asyncDispose](): Promise<void> {
    this.clear();
  }
}

export function markSeen({ agentId, resources }: Caller, path: string, text: string): void {
  resources.run.get(Sightings).set(`${agentId}\0${path}`, hash('sha1', text));
}

export function sighting({ agentId, resources }: Caller, path: string, text: string): 'never' | 'stale' | 'current' {
  const seen = resources.run.get(Sightings).get(`${agentId}\0${path}`);
  if (seen === undefined) return 'never';
  return seen === hash('sha1', text) ? 'current' : 'stale';
}
