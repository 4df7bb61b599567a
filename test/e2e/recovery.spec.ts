import { randomUUID } from 'node:crypto';
import { agents, call, inOrder } from '../support/model.ts';
import { processesMarked } from '../support/processes.ts';
import { expect, expectAccessible, test } from './app.ts';

async function kill({ app }, signal) {
  const closed = app.waitForEvent('close');
  app.process().kill(signal);
  await closed;
}

test(
  'SIGTERM ends running commands, and the chat and its draft go on after a restart',
  { tag: '@long' },
  async ({ launch }) => {
    const mark = randomUUID();
    const first = await launch(
      inOrder(
        call('bash', { command: `exec -a ${mark} sh -c 'echo up $((1+1)); sleep 600; :'` }),
        'Resumed.',
        'Again.',
      ),
    );
    await first.send('Remember teal');
    await expect(first.chat).toContainText('up 2');
    await first.composer.fill('And then?');
    expect(processesMarked(mark)).not.toEqual([]);
    await kill(first, 'SIGTERM');
    await expect.poll(() => processesMarked(mark)).toEqual([]);

    const { page, chat, composer, model, command } = await first.restart();
    await page.getByRole('button', { name: 'Interrupted Remember teal' }).click();
    await expect(chat.getByRole('button', { name: /^Interrupted Run/ })).toBeVisible();
    await command('Resume this chat');
    await expect(chat).toContainText('Resumed.');
    await expect(chat).toContainText('Outcome unknown');
    await expect(composer).toHaveValue('And then?');
    await composer.press('Enter');
    await expect(chat).toContainText('Again.');
    expect(model.requests.at(-1).task).toContain('Remember teal');
  },
);

test("a subagent's request outlives a kill, and answering it resumes the tree with nothing done twice", async ({
  launch,
}) => {
  const first = await launch(
    agents({
      *Tidy() {
        yield call('task', { agent: 'general', prompt: 'Clear the logs' });
        return 'Tidied.';
      },
      *Clear() {
        yield call('bash', { command: 'echo once >> count' });
        yield call('bash', { command: 'rm old.log' });
        return 'Cleared.';
      },
    }),
    { files: { 'old.log': 'old' } },
  );
  await first.send('Tidy up');
  await expect(first.page.getByRole('region', { name: 'Approval needed' })).toBeVisible();
  await kill(first, 'SIGKILL');

  const { page, chat, file } = await first.restart();
  await page.getByRole('button', { name: 'Interrupted Tidy up' }).click();
  const approval = page.getByRole('region', { name: 'Approval needed' });
  await expect(approval).toContainText('asked before Cadre closed');
  await expect(chat.getByRole('button', { name: 'Resume' })).toBeVisible();
  await expectAccessible(page);
  await approval.getByRole('button', { name: 'Allow once' }).click();
  await expect(chat).toContainText('Tidied.');
  await expect(approval).toBeHidden();
  expect([file('count'), file('old.log')]).toEqual(['once\n', undefined]);
});
