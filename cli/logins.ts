import { createInterface } from 'node:readline';
import { withEngine } from './with-engine.ts';
import { inert } from './words.ts';

export function login(name: string, address: string): Promise<number> {
  return withEngine(async (engine, words) => {
    process.stderr.write(`${words.say('login.prompt')}\n`);
    using input = createInterface({ input: process.stdin });
    const saved = await engine.signIn(name, address, new Promise((resolve) => input.once('line', resolve)));
    return [inert(words.say('login.saved', { name: saved.name, sites: saved.sites.join(', ') }))];
  });
}

export function logins({ remove }: { remove?: string }): Promise<number> {
  return withEngine(async (engine, words) => {
    if (remove !== undefined) await engine.removeLogin(remove);
    const lines = (await engine.listLogins()).map(({ name, sites, savedAt }) =>
      inert([name, new Date(savedAt).toISOString().slice(0, 10), sites.join(', ')].join('\t')),
    );
    return lines.length > 0 ? lines : [words.say('login.none')];
  });
}
