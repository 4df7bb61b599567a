import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { agents, call, together } from '../support/model.ts';
import { expect, expectAccessible, test } from './app.ts';

test("a nested subagent's approvals and questions are answered in the chat", async ({ launch }) => {
  const long = `touch made; rm -f old ${'# a long remark '.repeat(40)}\necho \u202Eend`;
  const { page, chat, panel, composer, send, workspace } = await launch(
    agents({
      *Ship() {
        yield call('task', { agent: 'general', prompt: 'Lead the work' });
        return 'Shipped.';
      },
      *Lead() {
        yield call('task', { agent: 'general', prompt: 'Run the script' });
      },
      *Run() {
        expect((yield call('bash', { command: 'touch refused; rm old' })).result).toContain('Use another name');
        yield call('bash', { command: long });
        yield call('bash', { command: long });
        expect((yield call('ask', { question: 'Which colour?', options: ['Teal', 'Plum'] })).result).toContain('Plum');
        return 'Painted it.';
      },
    }),
    { settings: { theme: 'dark' } },
  );
  await send('Ship it');
  const approval = page.getByRole('region', { name: 'Approval needed' });
  await expect(approval).toContainText('general-2 wants to run a command');
  await expect(panel.getByRole('button', { name: 'Needs you general-2 Needs you' })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Needs you Ship it' })).toBeVisible();
  await expect(composer).toBeFocused();
  expect(await page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches)).toBe(true);
  await expectAccessible(page);
  await approval.getByRole('textbox').fill('Use another name');
  await approval.getByRole('button', { name: 'Refuse' }).click();

  await expect(approval.getByRole('group')).toHaveText(long.replace('\u202E', '\\u{202e}'));
  await approval.getByRole('button', { name: 'Always here' }).click();
  await page.getByRole('region', { name: 'Question' }).getByRole('button', { name: 'Plum' }).click();
  await expect(chat).toContainText('Shipped.');
  expect(['made', 'refused'].filter((name) => existsSync(join(workspace, name)))).toEqual(['made']);

  await chat.getByRole('button', { name: /^Done general-2/ }).click();
  const transcript = panel.getByRole('region', { name: 'Transcript of general-2' });
  await expect(transcript.getByRole('button', { name: /touch refused; rm old Refused/ })).toBeVisible();
  await expect(transcript).toContainText('Painted it.');
});

test(
  'one subagent is steered and another stopped, while a message waits for the parent',
  { tag: '@long' },
  async ({ launch }) => {
    const steered = Promise.withResolvers();
    const { page, chat, panel, send } = await launch(
      agents({
        *Split() {
          const { results, raw } = yield together(
            call('task', { agent: 'general', prompt: 'Paint the page' }),
            call('task', { agent: 'explore', prompt: 'Search for ever' }),
          );
          expect(results).toEqual([
            expect.stringContaining('Painted teal.'),
            expect.stringContaining('stopped by the user'),
          ]);
          expect(raw).toContain('Also add a title');
          return 'Both are back.';
        },
        *Paint() {
          const { messages } = yield { text: 'Looking around.', ...call('list'), hold: steered.promise };
          expect(messages.at(-1).text).toContain('Use teal');
          return 'Painted teal.';
        },
        *Search() {
          yield { text: 'Still searching', end: 'hang' };
        },
      }),
    );
    await send('Split the work');
    await expect(panel).toContainText('Looking around.');
    await expect(page.getByRole('textbox', { name: 'Message' })).toHaveCount(1);
    await send('Also add a title');
    await expect(chat).toContainText('Queued for the next step');

    await panel.getByRole('textbox', { name: 'Steer general-1' }).fill('Use teal');
    await page.keyboard.press('Enter');
    await expect(panel).toContainText('Queued for the next step');
    steered.resolve();
    await expect(panel.getByRole('button', { name: /^Done general-1/ })).toBeVisible();

    await panel.getByRole('button', { name: /^Working explore-1/ }).click();
    await panel.getByRole('button', { name: 'Stop explore-1' }).click();
    await expect(chat).toContainText('Both are back.');
    await expect(chat.getByRole('button', { name: /^Stopped explore-1/ })).toBeVisible();
    await expect(chat).not.toContainText('Queued');
  },
);

test("a subagent's report shows its facts, files, open ends and conflicts", { tag: '@long' }, async ({ launch }) => {
  const { page, chat, send, workspace } = await launch(
    agents({
      *Reprice() {
        yield call('task', { agent: 'apart', prompt: 'Raise the prices' });
        return 'One conflict is left.';
      },
      *Raise() {
        yield call('bash', { command: 'echo 12 > tea.txt; echo 9 > cake.txt' });
        writeFileSync(join(workspace, 'tea.txt'), '11\n');
        return 'Raised.\n\nVerified:\n- Prices are <b>net</b>\n\nOpen:\n- Coffee has no price';
      },
    }),
    {
      files: {
        'tea.txt': '10\n',
        '.cadre/agents/apart.md': '---\ndescription: Works apart.\ntools: [bash]\nisolation: worktree\n---\nWork.',
      },
    },
  );
  await send('Reprice');
  await expect(chat).toContainText('One conflict is left.');
  await expect(chat.getByRole('term')).toHaveText(['Conflicts', 'Open', 'Verified', 'Changed']);
  await expect(chat.getByRole('definition')).toHaveText([
    'tea.txt',
    'Coffee has no price',
    'Prices are <b>net</b>',
    /cake\.txt/,
  ]);
  await expectAccessible(page);
});
