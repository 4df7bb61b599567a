import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { cadre } from '../support/cli.ts';
import { setUp } from '../support/engine.ts';
import { call, inOrder } from '../support/model.ts';
import { visit } from '../support/pages.ts';
import { ALLOW_ONCE, listening } from '../support/shell.ts';

const ALWAYS = { kind: 'allow', scope: 'always' };
const PASSWORD = 'c0rrect "horse" & 马';
const FORM = `<form method=post action=/in><label>User <input name=u></label>
  <label>Word <input name=p type=password></label><button>Sign in</button></form>
  <button onclick="this.after('Hi')">Wave</button>`;

/** The user's own proxy, which plays every host that is not local. */
async function elsewhere() {
  const server = createServer(({ url }, response) =>
    url.endsWith('.js')
      ? response.end(`document.body.append(' ${new URL(url).hostname} ran')`)
      : response.writeHead(200, { 'content-type': 'text/html' }).end(FORM),
  );
  const proxy = `http://127.0.0.1:${await listening(server)}`;
  return { HTTP_PROXY: proxy, http_proxy: proxy, NO_PROXY: '', no_proxy: '' };
}

test("a site's grant holds for its level and host until it is revoked, and never for a password", async () => {
  const asked = [];
  const world = await visit('Home', {
    env: await elsewhere(),
    settings: { allowedHosts: ['*.test'] },
    respond: (request) => (asked.push(request), request.reason === 'password' ? { kind: 'refuse' } : ALWAYS),
  });
  const { go } = world;
  await go('open', { url: 'http://shop.test/' });
  await go('click', { text: 'Wave' });
  await go('click', { text: 'Wave' });
  expect(await go('type', { label: 'Word', text: PASSWORD })).toContain('The user refused');
  expect(await go('type', { label: 'User', text: 'ann' })).toContain('= "ann"');
  await go('open', { url: 'http://other.test/' });
  await go('click', { text: 'Wave' });
  expect(asked.map(({ reason, access }) => `${reason} ${access.host}`)).toEqual([
    'remoteClick shop.test',
    'remoteType shop.test',
    'password shop.test',
    'remoteClick other.test',
  ]);
  expect(JSON.stringify(asked)).not.toContain('horse');

  const { stdout } = await cadre(world, ['grants', '--revoke', '3', '--site', 'a.test', '--allow', 'password']);
  expect(stdout).toBe('1\tclick\tshop.test\n2\ttype\tshop.test\n4\tpassword\ta.test\n');
  await go('click', { text: 'Wave' });
  expect(asked).toHaveLength(5);
});

test('one question covers all the hosts of a local page', async () => {
  const asked = [];
  const { first, engine, workspace } = await visit(
    '<p>Page</p><img src=http://c.test/i.png><script src=http://a.test/a.js></script><script src=http://b.test/b.js></script>',
    { env: await elsewhere(), turn: { autonomy: 'ask' }, respond: ({ access }) => asked.push(access) && ALWAYS },
  );
  expect(asked).toEqual([{ kind: 'hosts', hosts: ['a.test', 'b.test', 'c.test'] }]);
  expect(first).toContain('a.test ran b.test ran');
  expect(engine.listGrants(workspace).map(({ access }) => access)).toEqual(
    asked[0].hosts.map((host) => ({ kind: 'host', host })),
  );
});

test('every way into a local password field asks, and no reply repeats the password', async () => {
  let answer = { kind: 'refuse' };
  const echo = (response, request) => request.pipe(response.writeHead(200, { 'content-type': 'text/plain' }));
  const { go } = await visit({ '/': FORM, '/in': echo }, { turn: { autonomy: 'ask' }, respond: () => answer });
  const fields = [
    { label: 'User', text: 'ann' },
    { label: 'Word', text: PASSWORD },
  ];
  expect(await go('fill', { fields })).toContain('The user refused');
  await go('click', { text: 'Word' });
  expect(await go('press', { key: 'x' })).toContain('The user refused');
  expect(await go('evaluate', { code: 'document.forms[0].p.value = 1' })).toContain('The user refused');
  expect(await go('snapshot')).not.toContain('filled');

  answer = ALLOW_ONCE;
  const replies = [
    await go('fill', { fields, submit: true, expect: 'Welcome' }),
    await go('network', { url: '/in' }),
    await go('type', { label: 'New password', text: 'another horse' }),
  ];
  expect(replies[0]).toContain('"Welcome" did not appear');
  expect(replies[1]).toContain('Sent: u=ann&p=[hidden]');
  expect(replies.join()).not.toContain('horse');
});

test('a custom agent has no browser unless given one, and its level binds its subagents', async () => {
  const world = await setUp(inOrder(call('task', { agent: 'browser', prompt: 'Look' }), 'Seen.', 'Done.'), {
    homeFiles: { 'agents/own.md': "---\ntools: ['*']\nbrowser: observe\n---\nWork." },
  });
  await world.run('Go', { agent: 'own' });
  const [own, child] = world.events.filter(({ type }) => type === 'agent.created');
  expect(own.tools).not.toContain('browser');
  expect(child.definition).toMatchObject({ name: 'browser', browser: 'observe' });
});

test("a click on a frame's own element, or around it, is not a way into its site", async () => {
  const asked = [];
  const { go } = await visit(
    '<div role=button aria-label=Card style="display:flex;width:300px"><iframe style="border:0" src=http://shop.test/></iframe></div>',
    {
      env: await elsewhere(),
      settings: { allowedHosts: ['*.test'] },
      respond: ({ reason, access }) => asked.push(`${reason} ${access.host}`) && { kind: 'refuse' },
    },
  );
  expect(await go('click', { role: 'frame' })).toContain('The user refused');
  expect(asked).toEqual(['remoteClick shop.test']);
  expect(await go('click', { text: 'Card' })).toContain('is covered by <iframe>');
});
