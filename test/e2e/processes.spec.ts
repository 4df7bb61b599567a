import { randomUUID } from 'node:crypto';
import { agents, call } from '../support/model.ts';
import { processesMarked } from '../support/processes.ts';
import { expect, expectAccessible, test } from './app.ts';
import { noteOpenedLinks } from './outside.ts';
import { SHOP } from './shop.ts';

test(
  "a sandboxed server is listed, opened in the user's browser, and stopped",
  { tag: '@long' },
  async ({ launch }) => {
    const mark = randomUUID();
    const { app, page, chat, panel, send, command } = await launch(
      agents({
        *Serve() {
          const { result } = yield call('bash', { command: `node server.js ${mark}`, until: 'Ready on' });
          return `See [the styles](${/http:\S+/.exec(result)[0]}style.css).`;
        },
      }),
      { files: SHOP },
    );
    const opened = await noteOpenedLinks(app);
    async function expectOpened(count, text) {
      await expect.poll(opened).toHaveLength(count);
      expect(await (await fetch((await opened()).at(-1))).text()).toContain(text);
    }

    await send('Serve it');
    await chat.getByRole('link', { name: 'the styles' }).click();
    await expectOpened(1, 'sans-serif');

    await command('Show processes');
    await expect(panel.getByRole('tab', { name: 'Processes 1' })).toBeFocused();
    await panel.getByRole('button', { name: /^Open port \d+$/ }).click();
    await expectOpened(2, 'Dashboard');
    await expect(panel).toContainText('Reachable at localhost:');
    await expectAccessible(page);

    expect(processesMarked(mark)).not.toEqual([]);
    await panel.getByRole('button', { name: /^Stop node/ }).click();
    await expect(panel).toContainText('Commands left running');
    await expect.poll(() => processesMarked(mark)).toEqual([]);
  },
);
