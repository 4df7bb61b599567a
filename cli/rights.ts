import { ProblemError } from '../shared/problems.ts';
import { type SiteRight, subjectOf } from '../shared/requests.ts';
import { withEngine } from './with-engine.ts';
import { inert } from './words.ts';

export function trust({ cwd = '.', revoke }: { cwd?: string; revoke?: true }): Promise<number> {
  return withEngine(async (engine, words) => {
    const { waiting } = await engine.readTrust(cwd);
    engine.setTrust(cwd, !revoke);
    return [
      words.say(revoke ? 'untrusted' : 'trusted'),
      ...waiting.map(({ file, field, value }) => inert(`  ${file}: ${field} = ${value}`)),
    ];
  });
}

export interface GrantFlags {
  cwd?: string;
  revoke?: number;
  site?: string[];
  allow?: SiteRight;
}

export function grants({ cwd = '.', revoke, site = [], allow }: GrantFlags): Promise<number> {
  return withEngine((engine, words) => {
    if (allow) for (const host of site) engine.grantSite(cwd, host, allow);
    if (revoke !== undefined) {
      if (!engine.listGrants(cwd).some(({ id }) => id === revoke))
        throw new ProblemError('grantMissing', { id: revoke });
      engine.revokeGrant(cwd, revoke);
    }
    const lines = engine.listGrants(cwd).map(({ id, access }) => {
      const outside = access.kind === 'command' && access.unsandboxed ? ` (${words.say('outsideSandbox')})` : '';
      return inert(`${id}\t${access.kind === 'page' ? access.level : access.kind}\t${subjectOf(access)}${outside}`);
    });
    return lines.length > 0 ? lines : [words.say('noGrants')];
  });
}
