import { ProblemError } from '../shared/problems.ts';
import { subjectOf } from '../shared/requests.ts';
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

export function grants({ cwd = '.', revoke }: { cwd?: string; revoke?: number }): Promise<number> {
  return withEngine((engine, words) => {
    if (revoke !== undefined) {
      if (!engine.listGrants(cwd).some(({ id }) => id === revoke))
        throw new ProblemError('grantMissing', { id: revoke });
      engine.revokeGrant(cwd, revoke);
    }
    const lines = engine.listGrants(cwd).map(({ id, access }) => {
      const outside = access.kind === 'command' && access.unsandboxed ? ` (${words.say('outsideSandbox')})` : '';
      return inert(`${id}\t${access.kind}\t${subjectOf(access)}${outside}`);
    });
    return lines.length > 0 ? lines : [words.say('noGrants')];
  });
}
