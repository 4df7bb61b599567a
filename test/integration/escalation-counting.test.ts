import { expect, test } from 'vitest';
import { browse, browser, refOf, serveSite } from '../fixtures/pages/site.ts';

// Headless, the third failure says that it would have escalated, which is all that these rules need.
const env = { CADRE_HEADLESS: '1' };
const THIRD = 'That was the third failure';
/** A failure that takes no time: a ref that is not on the page. */
const miss = (n) => browser('click', { ref: `e90${n}` });

test('counts a missing, covered or restless target and an unmet expectation', { tags: 'long' }, async () => {
  const site = await serveSite();
  const { results } = await browse(
    async function* () {
      const { result: page } = yield browser('open', { url: site.url('game.html#restless') });
      expect((yield browser('click', { text: 'Start' })).result).toMatch(
        /No element has the text "Start".*canvas.*\nNext: Failure 1 /,
      );
      expect((yield browser('click', { text: 'Covered' })).result).toMatch(
        /covered by <span id="veil">.*\nNext: Failure 2 /,
      );
      expect((yield browser('click', { text: 'Shy' })).result).toContain(`never stops moving. ${THIRD}`);
      const { result } = yield browser('click', { ref: refOf(page, 'canvas'), expect: 'Playing' });
      expect(result).toMatch(/"Playing" did not appear.*\nNext: Failure 1 /);
      // Something changed, but not what was to be shown.
      expect((yield browser('click', { text: 'Count', expect: 'Playing' })).result).toContain('Failure 2 ');
    },
    { env },
  );
  expect(results[3]).toMatchObject({ failure: 'failed', problem: { code: 'browserHeadless' } });
  expect(results[3].text).toContain('unset CADRE_HEADLESS');
});

test('starts again after navigation, a met expectation or a visible change', async () => {
  const site = await serveSite();
  const open = browser('open', { url: site.url('game.html') });
  const { results } = await browse(
    async function* () {
      yield open;
      for (const reset of [
        open,
        browser('click', { text: 'Idle', expect: 'Press Start' }),
        browser('click', { text: 'Count' }),
      ]) {
        expect((yield miss(1)).result).toContain('Failure 1 ');
        expect((yield miss(2)).result).toContain('Failure 2 ');
        yield reset;
      }
      expect((yield miss(1)).result).toContain('Failure 1 ');
    },
    { env },
  );
  expect(results).toHaveLength(11);
  expect(results.filter(({ text }) => text.includes(THIRD))).toEqual([]);
});

test('neither counts nor resets for looking, idle clicks, disabled controls, refusals, bad arguments or a dead server', async () => {
  const site = await serveSite();
  const { results } = await browse(
    async function* () {
      const { result: page } = yield browser('open', { url: site.url('game.html') });
      yield miss(1);
      yield miss(2);
      yield browser('snapshot', { expect: 'Playing' });
      yield browser('find', { text: 'Start' });
      yield browser('scroll', { direction: 'down' });
      expect((yield browser('click', { text: 'Idle' })).result).toContain('No change');
      expect((yield browser('click', { text: 'Locked' })).result).toContain('is disabled');
      yield browser('type', { ref: refOf(page, 'Player'), text: 'Ann' });
      yield browser('click', { ref: 'the button' });
      expect((yield browser('click', { text: 'Save', expect: 'Saved' })).result).toContain('A server does not answer');
      yield miss(3);
    },
    {
      env,
      agent: 'clicker',
      homeFiles: { 'agents/clicker.md': '---\ndescription: Clicks.\ntools: [browser]\nbrowser: click\n---\nClick.' },
    },
  );
  expect(results[8].failure).toBe('refused');
  expect(results.findIndex(({ text }) => text.includes(THIRD))).toBe(11);
});
