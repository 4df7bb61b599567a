import { parse } from 'yaml';
import { call } from '../support/model.ts';
import { expect, expectAccessible, test } from './app.ts';
import { teamsScreen } from './canvas.ts';

test('a team drawn with the mouse overlaps two steps, sends a failure back, outlives a kill and passes', async ({
  launch,
}) => {
  const overlapping = Promise.withResolvers();
  const mending = Promise.withResolvers();
  let killed = false;
  const first = await launch(
    async ({ task, messages, result }) => {
      if (task.includes('Design a shop')) return 'Two parts.';
      await overlapping.promise;
      if (task.includes('Build the page'))
        return result ? 'Page built.' : call('write', { path: 'web.txt', content: 'page' });
      if (!messages.some(({ text }) => text?.includes('total is 41'))) {
        return result ? 'API built.' : call('write', { path: 'api.txt', content: '41' });
      }
      mending.resolve();
      if (!killed) return { text: 'Looking', end: 'hang' };
      return result ? 'API mended.' : call('bash', { command: 'printf 42 > api.txt' });
    },
    { settings: { autonomy: 'auto' } },
  );
  let { page } = first;
  let teams = teamsScreen(page);
  const { form, drop, connect } = teams;
  await teams.open();
  await page.getByRole('button', { name: /^New team/ }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('shop');
  await teams.button('Create').click();

  async function add(kind, id, [x, y], field, text) {
    await drop(kind, x, y);
    await form.getByRole('textbox', { name: 'Id', exact: true }).fill(id);
    await form.getByRole('textbox', { name: field }).fill(text);
    await expect(teams.step(id)).toBeVisible();
  }
  await add('plan', 'design', [0.5, 0.15], 'Instructions', 'Design {{inp');
  await page.keyboard.press('Enter');
  await add('general', 'web', [0.25, 0.4], 'Instructions', 'Build the page');
  await add('general', 'api', [0.7, 0.4], 'Instructions', 'Build the API. {{steps.design.output}}');
  await expect(teams.step('api').getByRole('img', { name: 'Error' })).toBeVisible();
  await expect(teams.button('Run…')).toBeDisabled();
  const gate = 'echo "total is $(cat api.txt)"; grep -q 42 api.txt';
  await add('Command', 'test', [0.5, 0.65], 'Command', gate);
  for (const [from, to] of [
    ['design', 'web'],
    ['design', 'api'],
    ['web', 'test'],
    ['api', 'test'],
  ])
    await connect(from, to);
  await connect('test', 'api', 'back');
  await expectAccessible(page);
  await teams.button('Save').click();
  await expect(teams.button('Save')).toBeDisabled();
  expect(parse(first.file('.cadre/teams/shop.yaml'))).toEqual({
    name: 'shop',
    steps: [
      { id: 'design', agent: 'plan', prompt: 'Design {{input}}' },
      { id: 'web', agent: 'general', prompt: 'Build the page', needs: ['design'] },
      { id: 'api', agent: 'general', prompt: 'Build the API. {{steps.design.output}}', needs: ['design'] },
      { id: 'test', run: gate, needs: ['web', 'api'], onFail: { goto: 'api' } },
    ],
  });

  await teams.button('Run…').click();
  await expect(page.getByRole('dialog')).toContainText('No estimate yet');
  await page.getByRole('textbox', { name: 'Task' }).fill('a shop');
  await teams.button('Run').click();
  await teams.expectState('design', 'Passed');
  await expect.poll(() => first.model.requests.length).toBe(3);
  await teams.expectState('web', 'Running');
  await teams.expectState('api', 'Running');
  overlapping.resolve();
  await mending.promise;
  await expect(teams.line('test sends failures back to api')).toHaveText('back 1×');
  await expect(teams.step('api')).toContainText('try 2');
  await expect(first.panel).toContainText('total is 41');
  await expectAccessible(page);

  const closed = first.app.waitForEvent('close');
  first.app.process().kill('SIGKILL');
  await closed;
  killed = true;
  const asked = first.model.requests.length;
  const second = await first.restart();
  ({ page } = second);
  teams = teamsScreen(page);
  await page.getByRole('button', { name: 'Interrupted a shop' }).click();
  await teams.button('Open on canvas').click();
  await expect(second.panel).toContainText('2 steps are left');
  await teams.button('Continue').click();
  await teams.expectState('test', 'Passed');
  await expect(page.getByRole('status').filter({ hasText: 'Passed · 4 of 4 steps' })).toBeVisible();
  expect(second.model.requests.slice(asked).map(({ task }) => task.includes('Build the API'))).toEqual([true, true]);
  expect([second.file('api.txt'), second.file('web.txt')]).toEqual(['42', 'page']);

  await teams.step('web').click();
  await expect(second.panel).toContainText('Page built.');
  await second.panel.getByRole('radio', { name: 'Changes' }).click();
  await expect(second.panel).toContainText('web.txt');
  await expect(second.panel).not.toContainText('api.txt');
});

const COMMENTED = `# Kept by hand.
name: tidy
steps:
  - { id: look, agent: explore, prompt: Look }   # first
  - id: lint
    run: echo {{steps.look.output}}
    needs: [look]
`;

test('the keyboard edits a team, and the canvas and the text are one file', { tag: '@long' }, async ({ launch }) => {
  const { page, file } = await launch(() => 'Unused.', { files: { '.cadre/teams/tidy.yaml': COMMENTED } });
  const { open, step, form, line, button, canvas } = teamsScreen(page);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await open('tidy');
  await step('look').focus();
  await press('Enter', 'ArrowRight', 'Enter', 'ControlOrMeta+a');
  await page.keyboard.type('scan');
  await press('Enter', 'Escape');
  await expect(step('scan')).toBeFocused();
  await press('ControlOrMeta+s');
  await expect.poll(() => file('.cadre/teams/tidy.yaml')).toBe(COMMENTED.replaceAll('look', 'scan'));

  await press('/');
  await page.keyboard.type('approv');
  await press('Enter');
  await expect(line('approve comes after scan')).toBeAttached();
  await expect(form.getByRole('textbox', { name: 'What to approve' })).toHaveAttribute('aria-invalid', 'true');
  await step('approve').focus();
  await press('Delete', 'ControlOrMeta+a', 'ControlOrMeta+c', 'ControlOrMeta+v');
  await expect(line('lint-2 comes after scan-2')).toBeAttached();
  await press('ControlOrMeta+z');
  await expect(step('scan-2')).toBeHidden();
  await line('lint comes after scan').click({ force: true });
  await press('Delete');
  await expect(step('lint').getByRole('img', { name: 'Error' })).toBeVisible();

  await page.getByRole('radio', { name: 'YAML' }).click();
  const source = page.getByRole('textbox', { name: "The team's file" });
  await expect(source).toContainText('# first');
  await expect(source).not.toContainText('needs');
  await source.press('ControlOrMeta+End');
  await page.keyboard.insertText('oops: "');
  await page.getByRole('radio', { name: 'Canvas' }).click();
  await expect(page.getByText('The canvas is locked')).toBeVisible();
  await expect(canvas.getByRole('group', { name: /^Step / })).toHaveCount(2);

  await button('Actions for tidy').click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await expect(page.getByText('Make your first team')).toBeVisible();
  expect(file('.cadre/teams/tidy.yaml')).toBeUndefined();
  await expectAccessible(page);
  await press('Enter');
  await expect.poll(() => file('.cadre/teams/tidy.yaml')).toBe(COMMENTED.replaceAll('look', 'scan'));
});

const RELEASE = `name: release
inputs:
  version: { type: number }
steps:
  - { id: write, agent: general, prompt: "Write notes for {{inputs.version}}" }
  - { id: sign, approve: Ship it?, needs: [write] }
  - { id: ship, run: "echo shipped >> log.txt", needs: [sign] }
`;

test(
  'a run is steered, paused, approved and run again from a step, on the canvas',
  { tag: '@long' },
  async ({ launch }) => {
    const steered = Promise.withResolvers();
    const { page, panel, file, model } = await launch(
      async ({ messages }) => {
        await steered.promise;
        return messages.some(({ text }) => text?.includes('Be brief')) ? 'Brief notes.' : call('list', {});
      },
      { files: { '.cadre/teams/release.yaml': RELEASE }, settings: { autonomy: 'auto' } },
    );
    const { open, step, button, expectState } = teamsScreen(page);
    await open('release');
    await expect(page.locator('.react-flow__viewport')).not.toHaveAttribute('style', /translate\(0px, 0px\)/);
    await button('Run…').click();
    await expect(button('Run')).toBeDisabled();
    await page.getByRole('spinbutton', { name: 'version' }).fill('7');
    await button('Run').click();
    await expectState('write', 'Running');
    await step('write').click();
    await panel.getByRole('textbox', { name: /^Steer/ }).fill('Be brief');
    await page.keyboard.press('Enter');
    await button('Pause').click();
    await expect(button('Resume')).toBeVisible();
    steered.resolve();
    await expect(panel).toContainText('Brief notes.');
    await expectState('write', 'Passed');
    await expectState('sign', 'Not started');
    expect(model.requests[0].task).toContain('Write notes for 7');

    await button('Resume').click();
    await expectState('sign', 'Needs you');
    await panel.getByRole('button', { name: 'Approve', exact: true }).click();
    await expectState('ship', 'Passed');
    await step('ship').click();
    await button('Run again from this step').click();
    await expect(page.getByRole('dialog')).toContainText('log.txt');
    await button('Undo and run again').click();
    await expect(step('ship')).toContainText('try 2');
    await expectState('ship', 'Passed');
    expect(file('log.txt')).toBe('shipped\n');
    await button('Edit the team').click();
    await button('Run…').click();
    await expect(page.getByRole('dialog')).toContainText(/going by \d earlier run/);
  },
);
