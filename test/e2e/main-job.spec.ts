import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findColour } from '../support/colour.ts';
import { agents, call, together } from '../support/model.ts';
import { expect, expectAccessible, test } from './app.ts';
import { BUTTON_COLOUR, CHART, SHOP } from './shop.ts';

const ASKED = 'Add a sales chart with a “Full year” button, and check it in the browser';
const ANSWER = `The dashboard has a sales chart, drawn by \`web/chart.js\`.

- It opens on the last 3 months, and **Full year** shows all 12.
- Checked in the browser, with no console errors. The button is drawn on the canvas, so desktop control pressed it.`;

/** Resolves once `count` callers wait on it, so that agents who took turns would hang. */
function meetingOf(count) {
  const { promise, resolve } = Promise.withResolvers();
  let arrived = 0;
  return () => (++arrived === count && resolve(), promise);
}

function team(beforeTakeover) {
  const meet = meetingOf(2);
  return agents({
    async *'Goal:'({ images }) {
      beforeTakeover();
      yield call('computer', { action: 'click', ...(await findColour(images[0], BUTTON_COLOUR)) });
      return 'I pressed “Full year”, and the chart now has 12 bars.';
    },
    *[ASKED]() {
      yield together(
        call('task', { agent: 'general', prompt: 'Draw the monthly sales on a canvas, in web/chart.js' }),
        call('task', { agent: 'general', prompt: 'Give the chart its place in web/index.html' }),
      );
      const { result } = yield call('bash', { command: 'node server.js', until: 'Ready on' });
      const [url] = /http:\/\/localhost:\d+\//.exec(result);
      yield call('task', { agent: 'browser', prompt: `Press “Full year” at ${url} and see that 12 months show` });
      return ANSWER;
    },
    async *'Draw the monthly sales'() {
      yield call('read', { path: 'web/sales.js' });
      await meet();
      yield call('write', { path: 'web/chart.js', content: CHART });
      return 'Wrote the chart, with its button drawn at the top left.';
    },
    async *'Give the chart its place'() {
      yield call('read', { path: 'web/index.html' });
      await meet();
      const added = '</p>\n<canvas width="900" height="460"></canvas>\n<script type="module" src="chart.js"></script>';
      yield call('edit', { path: 'web/index.html', old: '</p>', new: added });
      return 'Added the canvas and its script under the heading.';
    },
    *'Press “Full year” at'({ task }) {
      const { result: page } = yield call('browser', { action: 'open', url: /http:\S+/.exec(task)[0] });
      expect(page).toContain('Last 3 months');
      const [, ref] = /\[(e\d+)\] canvas/.exec(page);
      const click = (target) =>
        call('browser', { action: 'click', expect: 'Last 12 months', goal: 'Press “Full year”', ...target });
      yield click({ text: 'Full year' });
      yield click({ ref });
      expect((yield click({ text: 'Full year' })).result).toContain('"Last 12 months" is now in');
      return 'The button works.\n\nVerified:\n- “Full year” shows all 12 months\n- No console errors';
    },
  });
}

test('subagents build a page side by side, and desktop control presses what the DOM cannot', async ({ launch }) => {
  test.skip(process.platform !== 'linux', 'Elsewhere it would move the real mouse.');
  const clicks = () => join(workspace, 'clicks.log');
  const { page, chat, panel, send, model, workspace } = await launch(
    team(() => expect(existsSync(clicks())).toBe(false)),
    { files: SHOP },
  );
  await send(ASKED);
  await expect(chat).toContainText('so desktop control pressed it', { timeout: 60_000 });

  expect(JSON.parse(readFileSync(clicks(), 'utf8'))).toEqual({ button: 'Full year', isTrusted: true });
  expect(readFileSync(join(workspace, 'web/chart.js'), 'utf8')).toBe(CHART);

  const { parent, children } = Object.groupBy(model.requests, ({ task }) => (task === ASKED ? 'parent' : 'children'));
  const said = (requests) => requests.flatMap(({ messages }) => messages.map(({ text }) => text)).join('\n');
  const outputs = children.flatMap(({ results }) => results);
  expect(outputs).toHaveLength(9);
  // Parts of an output would be a leak too.
  for (const text of [...outputs, 'Units sold', 'kept by hand', 'Last 3 months', '12 bars']) {
    expect(said(children)).toContain(text);
    expect(said(parent)).not.toContain(text);
  }
  expect(parent.at(-1).raw).not.toContain('data:image');

  // The third is the server's log of clicks.
  await expect(chat).toContainText('Checked3 files changed');
  await panel.getByRole('button', { name: /^Done browser-1/ }).click();
  const transcript = panel.getByRole('region', { name: 'Transcript of browser-1' });
  await expect(transcript.getByText('Switched to desktop control')).toBeVisible();
  await expect(transcript.locator('ol > li')).toHaveCount(3);
  await expectAccessible(page);
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });

  await chat.getByRole('button', { name: 'Proof' }).click();
  await expect(panel).toContainText('This needed desktop control');
  await expect(panel).toContainText('Shows “Last 12 months”By desktop control');
  await expect(panel.getByRole('img', { name: 'Image 1' })).toBeVisible();
});
