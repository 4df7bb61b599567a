import type { Page } from 'playwright';
import type { OpenPage, PageNews } from '../../shared/pages.ts';
import type { Session } from './session.ts';
import { clip } from './text.ts';

const POLL_MS = 100;
/** The browser sends no more frames until the last are acknowledged, so this limits their rate. */
const FRAME_MS = 80;

/** Sends a page's frames as it paints them. Returns the way to stop. */
function cast(page: Page, show: (jpeg: Uint8Array) => void): () => void {
  let isOn = true;
  const attached = page.context().newCDPSession(page);
  // Each step fails only if the page has closed, which the watch finds out by itself.
  attached
    .then((devtools) => {
      devtools.on('Page.screencastFrame', ({ data, sessionId }) => {
        if (isOn) show(Buffer.from(data, 'base64'));
        setTimeout(() => void devtools.send('Page.screencastFrameAck', { sessionId }).catch(() => {}), FRAME_MS);
      });
      return devtools.send('Page.startScreencast', { format: 'jpeg', quality: 80, maxWidth: 1920, maxHeight: 1920 });
    })
    .catch(() => {});
  return () => {
    isOn = false;
    attached.then((devtools) => devtools.detach()).catch(() => {});
  };
}

function stateOf(page: Page, { dialog }: Session): OpenPage {
  const text = dialog?.type() === 'prompt' ? dialog.defaultValue() : undefined;
  return { url: clip(page.url(), 2000), dialog: dialog && { message: dialog.message().slice(0, 2000), text } };
}

/**
 * Follows the current tab of whichever session `sessionNow` gives. It polls, so that a session has no watchers to tell
 * and pays nothing while there are none. Returns the way to stop.
 */
export function watchPage(sessionNow: () => Session | undefined, listener: (news: PageNews) => void): () => void {
  let casting: { page: Page; stop: () => void } | undefined;
  let told = '';

  function look(): void {
    const session = sessionNow();
    const page = session?.current;
    const news: PageNews = { kind: 'state', page: session && page && stateOf(page, session) };
    if (told !== JSON.stringify(news)) listener(news);
    told = JSON.stringify(news);
    if (page === casting?.page) return;
    casting?.stop();
    casting = page && { page, stop: cast(page, (jpeg) => listener({ kind: 'frame', jpeg })) };
  }

  const timer = setInterval(look, POLL_MS).unref();
  look();
  return () => {
    clearInterval(timer);
    casting?.stop();
  };
}
