import { designers } from '../support/design.ts';
import { agents } from '../support/model.ts';
import { expect, expectAccessible, test } from './app.ts';
import { teamsScreen } from './canvas.ts';

test(
  'a described team fills the canvas stage by stage, and is saved only when approved',
  { tag: '@long' },
  async ({ launch }) => {
    const wiring = Promise.withResolvers();
    const script = agents(designers());
    const { page, panel, file } = await launch(async (request) => {
      if (request.task.includes('Wire these steps')) await wiring.promise;
      return script(request);
    });
    const { open, step, line, button } = teamsScreen(page);
    await open();
    await page.getByRole('button', { name: /^Describe a team/ }).click();
    await page.getByRole('textbox', { name: 'What should the team do?' }).fill('I want a team of poets');
    await button('Design it').click();
    await expect(panel.getByRole('button', { name: /^Running Wire the topology/ })).toBeVisible();
    await expect(step('count')).toContainText('wc -l');
    await expect(line('count comes after write')).not.toBeAttached();

    wiring.resolve();
    await expect(line('count comes after write')).toBeAttached();
    await expect(panel.getByRole('region', { name: 'poet' }).getByRole('listitem').first()).toBeVisible();
    await expectAccessible(page);
    const saved = () => [file('.cadre/teams/poetry.yaml'), file('.cadre/agents/poet.md')];
    expect(saved()).toEqual([undefined, undefined]);
    await button('Approve and save').click();
    await expect(button('Run…')).toBeEnabled();
    expect(saved()).toEqual([expect.stringContaining('goto: write'), expect.stringContaining('You write poems.')]);
  },
);
