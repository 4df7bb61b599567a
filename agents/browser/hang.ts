// A page in an endless loop answers nothing, not even the click that set it off.
import { ToolError } from '../harness/tool.ts';

export const HUNG_MS = 15_000;
const PROBE_MS = 1000;

export class PageHangs extends ToolError {
  constructor() {
    super('The page does not respond, so its tab was closed.', 'Look for an endless loop in its scripts.');
  }
}

/** `work` may be long, as a download is, so only a `probe` that stays unanswered tells. Quick work is never probed. */
export async function unlessHung<T>(work: Promise<T>, probe: () => Promise<unknown>): Promise<T> {
  const { promise, reject } = Promise.withResolvers<never>();
  let silence = 0;
  const heard = (): void => void (silence = 0);
  const timer = setInterval(() => {
    silence += PROBE_MS;
    if (silence >= HUNG_MS) reject(new PageHangs());
    else probe().then(heard, heard);
  }, PROBE_MS);
  return Promise.race([work, promise]).finally(() => clearInterval(timer));
}
