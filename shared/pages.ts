// Watching an agent's page, and working it by hand. None of this is stored.
import { z } from 'zod';

/** As shares of the page's width and height, so that they hold at any size of the picture. */
const point = { x: z.number().min(0).max(1), y: z.number().min(0).max(1) };
const text = z.string().max(100_000);

export const pageInputSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('move'), ...point }),
  z.strictObject({
    kind: z.literal('button'),
    ...point,
    down: z.boolean(),
    button: z.enum(['left', 'middle', 'right']),
    clicks: z.int().min(1).max(3),
  }),
  z.strictObject({ kind: z.literal('wheel'), ...point, deltaX: z.number(), deltaY: z.number() }),
  z.strictObject({ kind: z.literal('key'), down: z.boolean(), key: z.string().min(1).max(30) }),
  /** Pasted, or from an input method. */
  z.strictObject({ kind: z.literal('text'), text }),
  /** Lets go of every key and button. */
  z.strictObject({ kind: z.literal('release') }),
  z.strictObject({ kind: z.literal('back') }),
  z.strictObject({ kind: z.literal('reload') }),
  z.strictObject({ kind: z.literal('dialog'), accept: z.boolean(), text: text.optional() }),
]);
export type PageInput = z.infer<typeof pageInputSchema>;

export interface OpenPage {
  url: string;
  /** What the page has stopped to ask. `text` is a prompt's suggested answer, and absent for a confirm. */
  dialog?: { message: string; text?: string };
}

export type PageNews =
  /** With no `page`, the agent has none open in this process. */
  { kind: 'state'; page?: OpenPage } | { kind: 'frame'; jpeg: Uint8Array };

export interface PagesApi {
  /** Tells how an agent's current tab looks, until the function that it returns is called. */
  watchPage(runId: string, agentId: string, listener: (news: PageNews) => void): () => void;
  /** Takes the page over, or hands it back. Meanwhile the agent's calls on it wait. */
  holdPage(runId: string, agentId: string, held: boolean): Promise<void>;
  /** Anything but the answer to a dialog is ignored unless the page is held. */
  sendToPage(runId: string, agentId: string, input: PageInput): Promise<void>;
}
