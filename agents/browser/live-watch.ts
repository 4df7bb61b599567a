import type { Page } from 'playwright';
import type { OpenPage, PageNews } from '../../shared/pages.ts';
import type { Session } from './session.ts';
import { clip } from './text.ts';

const POLL_MS = 100;
const FRAME_MS = 40;

/** Sends a page's frames as it paints them. Returns the way to stop. */
function cast(page: Page, show: (jpeg: Uint8Array) => void, onFailure: () => void): () => void {
  let isOn = true;
  let waiting: string | undefined;
  function flush(): void {
    if (isOn && waiting) show(Buffer.from(waiting, 'base64'));
    waiting = undefined;
  }
  const attached = page.context().newCDPSession(page);
  attached
    .then((devtools) => {
      devtools.on('Page.screencastFrame', ({ data, sessionId }) => {
        // At once: the browser drops frames while others are unacknowledged, and one of those may be the last.
        devtools.send('Page.screencastFrameAck', { sessionId }).catch(() => {});
        if (waiting === undefined) setTimeout(flush, FRAME_MS);
        waiting = data;
      });
      return devtools.send('Page.startScreencast', { format: 'jpeg', quality: 80, maxWidth: 1920, maxHeight: 1920 });
    })
    .catch(() => isOn && onFailure());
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

  function stopCasting(): void {
    casting?.stop();
    casting = undefined;
  }

  function look(): void {
    const session = sessionNow();
    const page = session?.current;
    const news: PageNews = { kind: 'state', page: session && page && stateOf(page, session) };
    if (told !== JSON.stringify(news)) listener(news);
    told = JSON.stringify(news);
    if (page === casting?.page) return;
    stopCasting();
    // It cannot start between two documents, and is then tried again at the next look.
    casting = page && { page, stop: cast(page, (jpeg) => listener({ kind: 'frame', jpeg }), stopCasting) };
  }

  const timer = setInterval(look, POLL_MS).unref();
  look();
  return () => {
    clearInterval(timer);
    stopCasting();
  };
}
