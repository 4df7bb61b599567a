import { join } from 'node:path';
import { builtinAgent } from '../../../agents/definitions/agents.ts';
import { Store } from '../../../agents/store/store.ts';
import { ROOT_AGENT as agentId } from '../../../shared/events.ts';
import { expect, test } from '../../e2e/app.ts';
import { chunk } from '../../support/chat-wire.ts';
import { call, together } from '../../support/model.ts';
import { report, reportMemory, scroll, stallsDuring, timeToPaint } from './meters.ts';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const section = (number) =>
  `## Part ${number}\n\nThe **cart** adds up \`price * count\` for each line, and rounds once, at the end. ${'Nothing else changes. '.repeat(9)}\n\n` +
  `- One thing\n- Another\n\n\`\`\`ts\nexport const total${number} = (lines: Line[]) => lines.reduce((sum, line) => sum + line.price, 0);\n\`\`\`\n\n`;

test('typing while 8 agents stream 200 tokens a second each', async ({ launch }) => {
  const tokens = times(30, section)
    .join('')
    .match(/[^]{1,4}/g)
    .slice(0, 3000);
  const stream = { events: [...tokens.map((content) => chunk({ content })), chunk({}, 'stop')], paceMs: 5 };
  const fanOut = together(...times(8, (number) => call('task', { agent: 'explore', prompt: `Part ${number}` })));
  const { app, page, panel, send, composer, model, chat } = await launch(
    ({ task, result }) => (task.startsWith('Lead') ? (result ? 'All done.' : fanOut) : stream),
    { settings: { limits: { parallel: 8 } } },
  );
  await send('Lead');
  await expect.poll(() => model.requests.length).toBe(9);
  await panel.getByText('explore-1').first().click();
  await page.evaluate(() => {
    globalThis.delays = [];
    addEventListener('keydown', ({ timeStamp }) =>
      requestAnimationFrame(() => setTimeout(() => globalThis.delays.push(performance.now() - timeStamp))),
    );
  });
  const stalls = await stallsDuring(app, async () => {
    await composer.pressSequentially('And then the tests. '.repeat(6), { delay: 70 });
    await expect(chat).toContainText('All done.');
  });
  report('streaming: key press to paint', await page.evaluate(() => globalThis.delays));
  report('streaming: stall of the main process', stalls);
});

function* turnOf(definition, replies) {
  yield { type: 'agent.created', agentId, definition, system: '', tools: definition.tools };
  yield { type: 'turn.started', autonomy: 'auto', options: {} };
  yield { type: 'message.added', agentId, sender: 'user', message: { role: 'user', text: 'Go' } };
  yield { type: 'agent.assigned', agentId, maxSteps: 5000 };
  yield { type: 'agent.started', agentId };
  for (const message of replies) {
    yield { type: 'model.replied', agentId, model: 'scripted', message: { role: 'assistant', calls: [], ...message } };
    for (const { id: callId } of message.calls ?? []) {
      yield { type: 'tool.started', agentId, callId };
      yield { type: 'tool.ended', agentId, callId, result: { text: section(0) } };
    }
  }
  yield { type: 'agent.ended', agentId, status: 'done', text: '' };
  yield { type: 'turn.ended', status: 'done', text: '' };
}

const step = (number) => ({
  text: `Step ${number} reads **one more** file.`,
  calls: [{ id: `call_${number}`, name: 'read', arguments: `{"path":"src/${number}.ts"}` }],
});

test('opening large chats', async ({ launch }) => {
  const first = await launch(() => 'Unused.');
  await first.composer.waitFor();
  await first.app.close();
  const chats = {
    'A short chat': [{ text: `${section(0)}The short end.` }],
    '1,000 events': [...times(333, step), { text: 'The middling end.' }],
    '10,000 events': [...times(3333, step), { text: 'The long end.' }],
    'A reply of 1 MB': [{ text: `${times(2400, section).join('')}The large end.` }],
  };
  const definition = await builtinAgent('default');
  const store = new Store(join(first.home, 'cadre.db'));
  for (const [title, replies] of Object.entries(chats)) {
    store.atomically(() => {
      const runId = store.createRun(first.workspace, title, 'chat');
      for (const [index, body] of [...turnOf(definition, replies)].entries()) {
        const event = { ...body, runId, seq: index + 1, at: Date.now() };
        if (body.type === 'turn.ended') store.appendWithStatus(event, JSON.stringify(body), 'done');
        else store.append(event, JSON.stringify(body));
      }
      store.releaseRun(runId);
    });
  }
  store.close();

  const { app, page, chat } = await first.restart();
  const open = (title) =>
    timeToPaint(page, 'main p', /The \w+ end/.exec(chats[title].at(-1).text)[0], () =>
      page.getByRole('button', { name: title, exact: true }).click(),
    );
  for (const title of Object.keys(chats).slice(1)) {
    const taken = [];
    for (let round = 0; round < 5; round++) {
      await open('A short chat');
      await page.waitForTimeout(500);
      taken.push(await open(title));
    }
    report(`${title}: open`, taken);
    report(`${title}: frame while scrolling`, await scroll(page, chat, -240));
    reportMemory(title, app);
  }
});

test('a diff of 20,000 lines', async ({ launch }) => {
  const files = { 'big.ts': times(10_000, (line) => `export const old${line} = ${line};\n`).join('') };
  const rewrite = call('bash', { command: "sed -i 's/old/fresh/' big.ts" });
  const { page, chat, panel, send } = await launch(({ result }) => (result === undefined ? rewrite : 'Renamed.'), {
    files,
    settings: { autonomy: 'auto' },
  });
  await send('Rename');
  const review = chat.getByRole('button', { name: 'Review' });
  await review.waitFor();
  await page.waitForTimeout(1000);
  report('20,000-line diff: open', [await timeToPaint(page, 'aside [role=group]', 'old0', () => review.click())]);
  const showAll = () => panel.getByRole('button', { name: /^Show all/ }).click();
  report('20,000-line diff: show all', [await timeToPaint(page, 'aside [role=group] [tabindex]', 'old0', showAll)]);
  report('20,000-line diff: frame while scrolling', await scroll(page, panel.getByRole('group', { name: /big/ }), 240));
});
