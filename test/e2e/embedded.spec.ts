import { tinyModel } from '../support/gguf.ts';
import { startHub } from '../support/hub.ts';
import { inOrder } from '../support/model.ts';
import { expect, expectAccessible, test } from './app.ts';

test(
  'with no key or server, the first run downloads a model and chats with it',
  { tag: '@long' },
  async ({ launch }) => {
    const hub = await startHub(tinyModel(), { sendsAtMost: 20_000 });
    using _closing = { [Symbol.dispose]: hub.close };
    const env = { OPENAI_BASE_URL: undefined, OPENAI_API_KEY: undefined, CADRE_MODEL: undefined, ...hub.env };
    const { page, send, chat } = await launch(inOrder(), { env });
    const offer = page.getByRole('region', { name: 'Run a model on this computer' });

    await offer.getByRole('button', { name: 'Download' }).click();
    await expect(offer.getByRole('progressbar')).toHaveAttribute('value', '20000');
    await expectAccessible(page);
    await offer.getByRole('button', { name: 'Pause' }).click();
    hub.sendsAtMost = Infinity;
    await offer.getByRole('button', { name: 'Resume' }).click();
    await expect(offer).toBeHidden({ timeout: 40_000 });

    await send('Look around');
    await expect(chat).toContainText('All done', { timeout: 20_000 });
  },
);
