import { stringify } from 'yaml';
import { expect, test } from '../../e2e/app.ts';
import { teamsScreen } from '../../e2e/canvas.ts';
import { framesDuring, report, reportMemory, timeToPaint } from './meters.ts';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

for (const count of [100, 1000]) {
  test(`the list of ${count} agents`, async ({ launch }) => {
    const agent = (number) =>
      `---\nname: agent-${number}\ndescription: Looks after part ${number}.\ntools: [read]\n---\nWork.`;
    const files = Object.fromEntries(times(count, (number) => [`.cadre/agents/agent-${number}.md`, agent(number)]));
    let cadre = await launch(() => 'Unused.', { files });
    const taken = [];
    for (let round = 0; round < 5; round++, cadre = await cadre.restart()) {
      const { page, composer } = cadre;
      await composer.waitFor();
      await page.waitForTimeout(1000);
      const show = () => page.getByRole('button', { name: 'Agents', exact: true }).click();
      taken.push(await timeToPaint(page, '[role=option]', 'agent-0', show));
    }
    report(`${count} agents: first opening of the list`, taken);
    await cadre.composer.waitFor();
    await cadre.page.waitForTimeout(2000);
    reportMemory(`${count} agents`, cadre.app);
  });
}

for (const count of [20, 200]) {
  test(`a canvas of ${count} steps`, async ({ launch }) => {
    const step = (number) => ({
      id: `s${number}`,
      agent: 'explore',
      prompt: `Part ${number}`,
      needs: number < 10 ? [] : [`s${number - 10}`],
    });
    const files = {
      '.cadre/teams/large.yaml': stringify({ name: 'large', description: 'Large.', steps: times(count, step) }),
    };
    const reply = { text: 'This part is in order. '.repeat(8), paceMs: 20 };
    const { app, page, model } = await launch(() => reply, {
      files,
      settings: { autonomy: 'auto', limits: { subagentsPerTurn: 500 } },
    });
    const { open, canvas, button } = teamsScreen(page);

    async function pan() {
      const { x, y, height } = await canvas.boundingBox();
      await page.mouse.move(x + 8, y + height / 2);
      await page.mouse.down({ button: 'middle' });
      await page.mouse.move(x + 308, y + height / 2 - 120, { steps: 40 });
      await page.mouse.move(x + 8, y + height / 2, { steps: 40 });
      await page.mouse.up({ button: 'middle' });
    }
    const viewport = canvas.locator('.react-flow__viewport');
    await open('large');
    await viewport.waitFor();
    await page.waitForTimeout(1500);
    await viewport.evaluate((element) => {
      globalThis.moves = 0;
      new MutationObserver(() => globalThis.moves++).observe(element, { attributeFilter: ['style'] });
    });
    report(`${count} steps: frame while panning`, await framesDuring(page, pan));
    expect(await page.evaluate(() => globalThis.moves)).toBeGreaterThan(40);

    await button('Run…').click();
    await button('Run').click();
    await button('Pause').waitFor();
    await page.waitForTimeout(500);
    const frames = await framesDuring(page, async () => {
      do await pan();
      while (model.requests.length < count);
    });
    report(`${count} steps: frame while running and panning`, frames);
    reportMemory(`${count} steps`, app);
  });
}
