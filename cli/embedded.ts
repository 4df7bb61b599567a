import { offerLine } from '../shared/embedded.ts';
import type { Engine } from '../shared/engine-api.ts';
import type { SayOfModels } from '../shared/model-words.ts';

const TERMINAL_MS = 250;
const LOG_MS = 5000;
const CLEAR_LINE = '\r\x1b[K';

export async function embeddedHint(engine: Engine, say: SayOfModels): Promise<string[]> {
  const offers = (await engine.embeddedOffers()).filter(({ isSuggested, isPresent }) => isSuggested && !isPresent);
  return offers.map(({ name, gigabytes }) => say('embeddedHint', { name, gigabytes }));
}

/** Shows on standard error how far a download has got, until `work` ends. */
export async function withProgress<Result>(engine: Engine, say: SayOfModels, work: Promise<Result>): Promise<Result> {
  const { stderr } = process;
  let isOver = false;
  async function show(): Promise<void> {
    const offer = (await engine.embeddedOffers()).find(({ progress, isTesting }) => progress ?? isTesting);
    if (!offer || isOver) return;
    const line = `${offer.name}  ${offerLine(offer, say)}`;
    stderr.write(stderr.isTTY ? CLEAR_LINE + line : `${line}\n`);
  }
  using _timer = setInterval(() => void show(), stderr.isTTY ? TERMINAL_MS : LOG_MS);
  try {
    return await work;
  } finally {
    isOver = true;
    if (stderr.isTTY) stderr.write(CLEAR_LINE);
  }
}
