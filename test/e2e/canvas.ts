import { expect } from './app.ts';

/** The parts of the Teams screen, worked with the real mouse. */
export function teamsScreen(page) {
  const canvas = page.getByRole('region', { name: 'Canvas' });
  const step = (id) => canvas.getByRole('group', { name: `Step ${id}`, exact: true });
  const button = (name) => page.getByRole('button', { name, exact: true });

  async function drag(from, to) {
    await from.hover();
    await page.mouse.down();
    await page.mouse.move(to.x, to.y, { steps: 3 });
    await page.mouse.move(to.x, to.y);
    await page.mouse.up();
  }

  return {
    canvas,
    step,
    button,
    form: page.getByRole('complementary', { name: 'Settings' }),
    line: (name) => canvas.getByRole('img', { name, exact: true }),
    expectState: (id, state) => expect(step(id).getByRole('img', { name: state, exact: true })).toBeVisible(),
    open: async (team) => {
      await page
        .getByRole('navigation')
        .getByRole('button', { name: /^Teams/ })
        .click();
      if (team) await page.getByRole('button', { name: new RegExp(`^${team} `) }).click();
    },
    /** `x` and `y` are fractions of the canvas. */
    drop: async (name, x, y) => {
      const box = await canvas.boundingBox();
      await drag(page.getByRole('option', { name, exact: true }).first(), {
        x: box.x + box.width * x,
        y: box.y + box.height * y,
      });
    },
    connect: async (from, to, handle = 'needs') => {
      const box = await step(to).boundingBox();
      await drag(step(from).locator(`[data-handleid="${handle}"]`), {
        x: box.x + box.width / 3,
        y: box.y + box.height / 2,
      });
    },
  };
}
