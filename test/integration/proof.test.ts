import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { describeCheck, sayWith } from '../../shared/page-words.ts';
import { createTranslator } from '../../shared/translate.ts';
import { cadre } from '../support/cli.ts';
import { call } from '../support/model.ts';
import { visit } from '../support/pages.ts';

const say = sayWith(createTranslator('en'));
const HOSTILE = '<img src=x onerror=alert(1)>';

test('a held page keeps calls waiting off the clock, and a password typed there is nowhere on record', async () => {
  const PASSWORD = 'Tr0ub 4&密码';
  const posted = Promise.withResolvers();
  const { engine, runId, go, model, events, view } = await visit(
    {
      '/': `<form method=post action=/in><input type=password name=p style="position:fixed;inset:0;width:50%;height:50%">
        </form><button style="position:fixed;right:0" onclick="document.title='paid'">Pay</button>`,
      async '/in'(response, request) {
        const body = await text(request);
        posted.resolve(new URLSearchParams(body).get('p'));
        response.setHeader('content-type', 'text/html');
        response.end(`<h1>Welcome ${body}</h1><script>console.error('${body}')</script>`);
      },
    },
    { settings: { limits: { toolSeconds: 600 } } },
  );
  const send = (input) => engine.sendToPage(runId, 'main', input);
  const press = (key) => Promise.all([true, false].map((down) => send({ kind: 'key', down, key })));
  const click = () =>
    Promise.all([true, false].map((down) => send({ kind: 'button', x: 0.2, y: 0.2, button: 'left', clicks: 1, down })));
  await click();
  await send({ kind: 'text', text: 'not held, so ignored' });

  await engine.holdPage(runId, 'main', true);
  expect(view(runId).held).toEqual(['main']);
  const timers = { set: vi.spyOn(globalThis, 'setTimeout'), clear: vi.spyOn(globalThis, 'clearTimeout') };
  const paying = go('click', { text: 'Pay' });
  await vi.waitFor(() => {
    const limits = timers.set.mock.results.filter((_, at) => timers.set.mock.calls[at][1] === 600_000);
    expect(events.at(-1).type).toBe('tool.started');
    expect(limits.filter(({ value }) => timers.clear.mock.calls.some(([timer]) => timer === value))).toEqual(limits);
    expect(limits).not.toHaveLength(0);
  }, 10_000);
  vi.restoreAllMocks();

  await click();
  for (const key of PASSWORD.slice(0, -2)) await press(key);
  await send({ kind: 'text', text: PASSWORD.slice(-2) });
  await press('Enter');
  expect(await posted.promise).toBe(PASSWORD);
  const news = [];
  const stopWatching = engine.watchPage(runId, 'main', (each) => news.push(each));
  await vi.waitUntil(() => news.some(({ page }) => page?.url.endsWith('/in')), 10_000);
  await vi.waitUntil(() => news.some(({ jpeg }) => jpeg), 10_000);
  stopWatching();
  expect(events.at(-1).type).toBe('tool.started');
  await engine.holdPage(runId, 'main', false);

  expect(await paying).toMatch(/^Not done: the user took this page over/);
  const after = await go('snapshot', { expect: 'Welcome' });
  expect(after).toContain('Welcome p=[hidden]');
  expect(after).not.toContain('took this page over');
  expect(await go('network', { url: '/in' })).not.toContain('Sent:');
  expect(JSON.stringify([events, model.requests.at(-1).raw])).not.toContain('Tr0ub');
  expect(engine.readProof(runId)[0].help).toEqual(['person']);
});

test('the proof holds what was run and nothing that was claimed, and exports as one inert file', async () => {
  const world = await visit({
    '/': `<title>${HOSTILE}</title><button onclick="this.textContent='Sold'">Buy</button>`,
    '/broken': `<h1>Oops</h1><script>console.error('${HOSTILE}')</script>`,
  });
  const { engine, runId, go, sh, step, endTurn, url, model, workspace } = world;
  await sh('node -e "process.exit(3)"');
  await step(call('write', { path: 'a.txt', content: 'a' }));
  await sh('echo 12 passed');
  await go('patrol', { urls: ['/broken', '/'] });
  await go('snapshot', { expect: 'Sold' });
  await go('click', { text: 'Buy', expect: 'Sold' });
  await endTurn();

  const [turn] = engine.readProof(runId);
  expect(turn).toMatchObject({ asked: 'Work', verdict: 'passed', help: [] });
  expect(turn.checks.map((check) => [check.verdict, ...Object.values(describeCheck(check, say)).flat()])).toEqual([
    ['failed', 'node -e "process.exit(3)"', 'exit 3', 'driven', 'before the last change'],
    ['failed', url('/broken'), 'Patrol', 'driven'],
    ['passed', url('/'), 'Patrol', 'driven'],
    ['failed', 'Does not show “Sold”', 'Look at the page', 'driven'],
    ['passed', 'Shows “Sold”', 'Click “Buy”', 'driven'],
  ]);
  expect(turn.pages).toMatchObject([
    { url: url('/'), consoleErrors: [], images: [{ mediaType: 'image/jpeg' }] },
    { url: url('/broken'), consoleErrors: [HOSTILE] },
  ]);
  await go('snapshot');
  expect(model.requests.at(-1).raw).not.toContain('data:image');
  await endTurn();

  const { code, stdout } = await cadre(world, ['proof', '--last']);
  expect([code, stdout]).toEqual([0, `${join(workspace, `proof-${runId}.html`)}\n`]);
  const html = readFileSync(stdout.trim(), 'utf8');
  expect(html).toContain('&#60;img src=x');
  expect(html).not.toMatch(/<script|<img src=x|href=|12 passed/);
  expect(html.match(/ src="[^;"]*/g)).toEqual([' src="data:image/jpeg', ' src="data:image/jpeg']);
  const refused = await cadre(world, ['proof', runId, '--out', 'no/such/folder.html']);
  expect(refused.code).not.toBe(0);
  expect(refused.stderr).toContain('could not be written');
});
