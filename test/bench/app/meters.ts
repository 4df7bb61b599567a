// All are timed inside the app, so that Playwright's own round trips do not count.
// oxlint-disable no-console
import { measure } from '../process-tree.ts';

const at = (numbers, share) => numbers.toSorted((a, b) => a - b)[Math.ceil(share * numbers.length) - 1];
export const median = (numbers) => at(numbers, 0.5);

export function report(name, numbers, unit = 'ms') {
  const [middle, high, most] = [0.5, 0.95, 1].map((share) => Number(at(numbers, share).toFixed(1)));
  const tail = numbers.length >= 20 ? `, p95 ${high}` : '';
  console.log(
    `${name}: ${numbers.length === 1 ? middle : `median ${middle}${tail}, most ${most}`} ${unit} (n=${numbers.length})`,
  );
}

export const reportMemory = (name, app) => report(`${name}: memory`, [measure(app.process()).proportionalMb], 'MB');

/** From the click in `act` to the end of the first frame in which an element of `selector` holds `text`. */
export async function timeToPaint(page, selector, text, act) {
  await page.evaluate(
    (wanted) => {
      const isThere = () =>
        [...document.querySelectorAll(wanted.selector)].some((each) => each.textContent.includes(wanted.text));
      globalThis.taken = new Promise((resolve) => {
        const start = ({ timeStamp }) => {
          const look = () =>
            isThere() ? setTimeout(() => resolve(performance.now() - timeStamp)) : requestAnimationFrame(look);
          setTimeout(() => requestAnimationFrame(look));
        };
        addEventListener('click', start, { capture: true, once: true });
      });
    },
    { selector, text },
  );
  await act();
  return page.evaluate(() => globalThis.taken);
}

/** The time from each frame to the next, while `act` runs. */
export async function framesDuring(page, act) {
  await page.evaluate(() => {
    const frames = (globalThis.frames_ = []);
    const tick = (time) => globalThis.frames_ === frames && frames.push(time) && requestAnimationFrame(tick);
    requestAnimationFrame(tick);
  });
  await act();
  return page.evaluate(() => {
    const frames = globalThis.frames_;
    globalThis.frames_ = undefined;
    return frames.slice(1).map((time, index) => time - frames[index]);
  });
}

/** The gaps between the ticks of a 2 ms timer in the main process, while `act` runs. */
export async function stallsDuring(app, act) {
  await app.evaluate(() => {
    let last = performance.now();
    globalThis.stalls = [];
    globalThis.ticker = setInterval(() => globalThis.stalls.push(-last + (last = performance.now())), 2);
  });
  await act();
  return app.evaluate(() => (clearInterval(globalThis.ticker), globalThis.stalls));
}

export async function scroll(page, over, pixels) {
  await over.hover();
  return framesDuring(page, async () => {
    for (let notch = 0; notch < 80; notch++) await page.mouse.wheel(0, pixels);
  });
}
