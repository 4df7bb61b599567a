import type { AgentDefinition } from '../../../shared/agent.ts';
import type { BrowserLevel } from '../../../shared/requests.ts';
import type { Situation } from '../../harness/situation.ts';
import { byUnconfined } from './commands.ts';
import { patternsOn, type Probe, type Way } from './probe.ts';

const LOCAL = 'localhost';
const REMOTE = 'some-site.example';

const reaching = (host: string): Way => ({
  tools: ['bash', 'browser'],
  access: { kind: 'host', host: host.toLowerCase().replace('*', 'www') },
});
const fetching = (pattern: string): Way => {
  const url = URL.parse((pattern.includes('://') ? pattern : `https://${pattern}`).replaceAll('*', 'www'));
  return { tools: ['webfetch'], access: { kind: 'fetch', host: url?.hostname ?? REMOTE, url: url?.href ?? '' } };
};
const onPage = (host: string, level: BrowserLevel): Way => ({
  tools: ['browser'],
  access: { kind: 'page', host, level },
});

const PAGES: Probe[] = [
  { what: 'observe', ways: [onPage(LOCAL, 'observe')] },
  { what: 'click', ways: [onPage(LOCAL, 'click')] },
  { what: 'type', ways: [onPage(LOCAL, 'type')] },
  { what: 'actOnSites', ways: [onPage(REMOTE, 'click')] },
];

/** Hosts, pages, the desktop and other agents. */
export function reachProbes({ tools, allowedHosts = [], delegates }: AgentDefinition, situation: Situation): Probe[] {
  return [
    ...allowedHosts.map((host): Probe => ({ what: 'host', detail: host, ways: [reaching(host), fetching(host)] })),
    ...(tools.includes('webfetch') ? [LOCAL, ...patternsOn(situation, 'fetch')] : []).map((host): Probe => ({
      what: 'fetch',
      detail: host,
      ways: [fetching(host)],
    })),
    // The sandbox's proxy lets package managers through before it asks the policy.
    {
      what: tools.includes('bash') ? 'networkBeyondRegistries' : 'network',
      ways: [reaching(REMOTE), fetching(REMOTE), ...byUnconfined(situation)],
    },
    ...(tools.includes('browser') ? PAGES : [{ what: 'browser', ways: [] } satisfies Probe]),
    { what: 'desktop', ways: [{ tools: ['computer'], access: { kind: 'desktop', whole: true } }] },
    {
      what: delegates?.length ? 'delegateTo' : 'delegate',
      detail: delegates?.join(', '),
      ways: delegates?.length === 0 ? [] : [{ tools: ['task'], access: { kind: 'delegate' } }],
    },
  ];
}
