import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { agents, call } from '../support/model.ts';
import { expect, expectAccessible, test } from './app.ts';

function screenOf(page) {
  const side = page.getByRole('complementary');
  return {
    side,
    show: () => page.getByRole('button', { name: 'Agents', exact: true }).click(),
    box: (name) => page.getByRole('textbox', { name, exact: true }),
    button: (name) => page.getByRole('button', { name, exact: true }),
    row: (name) => page.getByRole('option', { name }),
    tab: (name) => side.getByRole('tab', { name }).click(),
    act: async (name) => {
      await page.getByRole('button', { name: 'More actions' }).click();
      await page.getByRole('menuitem', { name }).click();
    },
  };
}

/** The chat's agent hands a job to `agent`, which tries the tool that it was denied. */
const delegatingTo = (agent, request) => ({
  *[request]({ system }) {
    expect(system).toContain(agent);
    return (yield call('task', { agent, prompt: `Count, ${agent}` })).result.includes('Refused.') ? 'It held.' : 'No.';
  },
  *[`Count, ${agent}`]({ tools }) {
    expect(tools).not.toContain('write');
    const { result } = yield call('write', { path: 'count.txt', content: '1' });
    return /write/.test(result) && !/wrote|created/i.test(result) ? 'Refused.' : result;
  },
});

test('agents are made in the form, from words and in a run, and then delegated to', async ({ launch }) => {
  const draft = { name: 'counter', description: 'Counts lines.', notFor: 'Edits.', instructions: 'You count.' };
  const says = (fields) => [JSON.stringify(fields)].values();
  const { page, chat, send, file, composer } = await launch(
    agents({
      Hello: () => ['Hello yourself.'].values(),
      *Try({ system, tools }) {
        expect(system).toContain('You count lines.');
        expect(tools).toEqual(['read', 'list', 'glob', 'grep', 'ask']);
        return `You chose ${(yield call('ask', { question: 'Which file?', options: ['a.txt'] })).result}`;
      },
      'Take your time': () => [{ text: '{', end: 'hang' }].values(),
      'Ten steps': () => says({ maxTurns: 10 }),
      'Never write': () => says({ disallowedTools: ['write'], note: 'It cannot write now.' }),
      'counts lines': () => says({ ...draft, tools: ['read', 'write'] }),
      ...delegatingTo('行数统计', 'Delegate to'),
      ...delegatingTo('counter', 'Hand it on'),
      *Invent() {
        return (yield call('generate_agent', { request: 'one that sums', save: true })).result;
      },
      'one that sums': () => says({ ...draft, name: 'adder', tools: ['read'] }),
    }),
  );
  const { show, side, box, button, tab, row } = screenOf(page);
  await send('Hello');
  await expect(chat).toContainText('Hello yourself.');
  await composer.fill('Half a thought');
  await show();
  await button('Start from an empty form').click();
  await expect(box('Name')).toBeFocused();
  await page.keyboard.type('行数统计');
  await box('When to use it').pressSequentially('Use when: counting');
  await box('Instructions').fill('You count lines.');
  const tools = page.getByRole('group', { name: 'Tools', exact: true });
  for (const name of ['Write', 'Ask']) await tools.getByRole('checkbox', { name }).click();
  await expect(side.getByRole('list', { name: 'Can', exact: true })).toContainText("Change this folder's files");
  await page.getByRole('button', { name: 'Tool and command rules' }).click();
  await page.getByRole('group', { name: 'Denied tools' }).getByRole('checkbox', { name: 'Write' }).click();
  await expect(side.getByRole('list', { name: 'Cannot' })).toContainText("Change this folder's files");
  await expect(side).toContainText(/About \d{3} tokens/);
  await expectAccessible(page);

  await tab('Test');
  await box('Test message').fill('Try it');
  await page.keyboard.press('Enter');
  await side.getByRole('region', { name: 'Question' }).getByRole('button', { name: 'a.txt' }).click();
  await expect(chat).toContainText(/You chose.*a\.txt/);
  expect(file('.cadre/agents/行数统计.md')).toBeUndefined();

  await button('Save').click();
  await expect(row(/行数统计 This folder/)).toBeVisible();
  expect(file('.cadre/agents/行数统计.md')).toBe(
    '---\nname: 行数统计\ndescription: "Use when: counting"\ntools: [read, list, glob, grep, write, ask]\n' +
      'disallowedTools: [write]\n---\n\nYou count lines.\n',
  );

  await page.keyboard.press('ControlOrMeta+1');
  await expect(chat).toContainText('Hello yourself.');
  await expect(composer).toHaveValue('Half a thought');
  await page.keyboard.press('ControlOrMeta+n');
  await expect(composer).toHaveValue('');
  await composer.pressSequentially('Delegate to @行');
  await page.getByRole('option', { name: /^行数统计/ }).click();
  await composer.press('Enter');
  await expect(chat).toContainText('It held.');
  expect(file('count.txt')).toBeUndefined();

  await page.keyboard.press('ControlOrMeta+,');
  await page.getByRole('radio', { name: 'Dark' }).click();
  const refine = (words) =>
    box('What to change')
      .fill(words)
      .then(() => box('What to change').press('Enter'));
  await show();
  await page.getByRole('navigation', { name: 'Agents' }).getByRole('button', { name: 'New agent' }).click();
  await box('Describe an agent').fill('One that counts lines');
  await page.keyboard.press('Enter');
  await expect(box('When to use it')).toHaveValue('Counts lines.');
  await refine('Never write');
  await expect(side.getByRole('article').last()).toContainText(/It cannot write now.*\+disallowedTools: \[write\]/);
  await refine('Ten steps');
  await expect(side.getByRole('article').last()).toContainText('+maxTurns: 10');
  await box('Instructions').fill('You count with care.');
  await button('Take back').last().click();
  await refine('Take your time');
  await button('Cancel').click();
  await expect(box('What to change')).toHaveValue('Take your time');
  await expectAccessible(page);
  await button('Save').click();
  await expect(row(/counter This folder/)).toBeVisible();
  expect(file('.cadre/agents/counter.md')).toMatch(/disallowedTools: \[write\]\n---\n\nYou count with care.\n$/);

  await page.keyboard.press('ControlOrMeta+1');
  await page.keyboard.press('ControlOrMeta+n');
  await expect(chat).toHaveCount(0);
  await send('Hand it on');
  await expect(chat).toContainText('It held.');
  expect(file('count.txt')).toBeUndefined();

  await page.keyboard.press('ControlOrMeta+n');
  await send('Invent one');
  const request = page.getByRole('region', { name: 'Approval of new rights' });
  await expect(request.getByRole('list', { name: 'Cannot' })).toContainText('Run commands');
  await button('Approve').click();
  await expect.poll(() => file('.cadre/agents/adder.md')).toContain('tools: [read]');
});

test(
  'a file loses no byte and no side of a conflict, a built-in is overridden, and an import is copied',
  { tag: '@long' },
  async ({ launch }) => {
    const path = '.cadre/agents/scribe.md';
    const written =
      '\uFEFF---\r\n# Ours\r\nName:   scribe  # short\r\ndescription: Use when: notes\r\ntools: Read，Grep\r\n' +
      'colour: teal\r\n---\r\nTake notes.\r\n';
    const first = await launch(() => 'Unused.', {
      files: {
        [path]: written,
        '.claude/agents/linter.md': '---\nname: linter\ndescription: Lints.\ntools: Read, Grep\n---\nLint.\n',
        '.cadre/teams/t.yaml': 'name: t\nsteps:\n  - {id: a,  agent: scribe}  # first\n',
      },
    });
    const onDisk = (text) => writeFileSync(join(first.workspace, path), text);
    let { show, row, box, button } = screenOf(first.page);
    await show();
    await row(/scribe/).click();
    await box('Instructions').fill('Take good notes.');
    await first.page.keyboard.press('ControlOrMeta+s');
    await expect.poll(() => first.file(path)).toBe(written.replace('Take', 'Take good'));

    onDisk(written);
    await expect(box('Instructions')).toHaveValue('Take notes.');
    await box('Instructions').fill('Mine.');
    await first.page.getByRole('radio', { name: 'Source' }).click();
    await expect(box('Source')).toContainText('Mine.');
    await expect(first.page.locator('.cm-lintRange-warning')).toHaveText('colour: teal');
    await expectAccessible(first.page);

    const { page, file, home } = await first.restart();
    onDisk(written.replace('Take notes', 'Theirs'));
    const screen = screenOf(page);
    ({ show, row, box, button } = screen);
    await show();
    await row(/scribe/).click();
    await expect(page.getByRole('status').filter({ hasText: 'changed on disk' })).toContainText(/-Theirs\..*\+Mine\./);
    await expect(button('Save')).toBeDisabled();
    await button('Take theirs').click();
    await expect(box('Instructions')).toHaveValue('Theirs.');
    await box('Instructions').press('ControlOrMeta+z');
    await expect(box('Instructions')).toHaveValue('Mine.');

    await box('Name').fill('clerk');
    await button('Save').click();
    await expect(page.getByText('Also renamed in t.yaml')).toBeVisible();
    const renamed = written.replace('scribe', 'clerk').replace('Take notes', 'Mine');
    expect(file('.cadre/teams/t.yaml')).toContain('{id: a,  agent: clerk}  # first');
    await box('Name').press('ControlOrMeta+z');
    await expect(box('Name')).toHaveValue('scribe');
    await box('Name').press('ControlOrMeta+Shift+z');
    await screen.act('Delete');
    await expect(row(/clerk/)).toHaveCount(0);
    await button('Undo').click();
    await expect(row(/clerk/)).toBeVisible();
    expect([file(path), file('.cadre/agents/clerk.md')]).toEqual([undefined, renamed]);

    const { act, side } = screen;
    await page.getByRole('searchbox').fill('general');
    await page.keyboard.press('Enter');
    await page.getByRole('button', { name: 'Tool and command rules' }).click();
    await box('Environment').pressSequentially('CI=1');
    await expect(box('Environment')).toHaveAccessibleDescription(/trust/);
    await button('Save').click();
    await expect(row(/general.*Overrides: Built in/)).toBeVisible();
    await button('Trust this folder').click();
    await expect(side).toContainText('Set CI for its commands');
    await act('Reset to the built-in');
    await expect(row(/^general/)).toHaveCount(1);
    expect(file('.cadre/agents/general.md')).toBeUndefined();
    await act('Switch off');
    await expect(row(/general Built in Off/)).toBeVisible();
    expect(readFileSync(join(home, 'settings.jsonc'), 'utf8')).toContain('general');

    await page.getByRole('searchbox').fill('claude');
    await row(/linter Claude Code/).click();
    await expect(box('When to use it')).toHaveValue('Lints.');
    await expect(box('When to use it')).not.toBeEditable();
    await button('Copy to Cadre').click();
    await expect(box('When to use it')).toBeEditable();
    await button('Save').click();
    await expect.poll(() => file('.cadre/agents/linter.md')).toContain('tools: [read, grep]');
  },
);
