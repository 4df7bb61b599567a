import { errors } from 'playwright';
import { isLoopback } from '../../shared/hosts.ts';
import { messageOf } from '../../shared/problems.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import { admit, admitNeededHosts, authorizeAddress, resumeBlocked } from './guard.ts';
import type { Session } from './session.ts';
import { settle } from './settle.ts';
import { poll } from './waiting.ts';

const SERVER_START_MS = 4000;
const DOCUMENT_MS = 30_000;

/** Loads `url` in the current tab. A local server that is still starting gets a few seconds. */
export async function open(url: URL, session: Session, context: ToolContext): Promise<void> {
  const { signal, shells } = context;
  const port = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
  const isListening = (): Promise<boolean> => shells.entrance.isListening(port, url.hostname);
  if (isLoopback(url.hostname) && !(await poll(SERVER_START_MS, isListening, signal))) {
    throw new ToolError(`Nothing is listening at ${url.host}.`, 'Start the server, or read its output for the port.');
  }
  await admit(session, url, context);
  if (session.dialog) await session.dialogs.close(session.dialog, false);
  const page = await session.page();
  session.journal.logged.length = 0;
  session.journal.requests.length = 0;
  await session.during({}, async () => {
    try {
      await page.goto(url.href, { waitUntil: 'domcontentloaded', timeout: DOCUMENT_MS, signal });
    } catch (error) {
      const reason =
        error instanceof errors.TimeoutError
          ? `no answer within ${DOCUMENT_MS / 1000} s`
          : /net::\w+|Download is starting/.exec(messageOf(error))?.[0];
      // The page's own script sent it elsewhere before it had loaded.
      if (messageOf(error).includes('interrupted by another navigation')) return;
      if (reason === undefined) throw error;
      // Chromium's error page is still on its way, and would cut across the next call.
      await settle(page, session.journal);
      if (await resumeBlocked(page, session, context)) return;
      session.journal.errors.take();
      const advice = reason.startsWith('Download')
        ? 'It is a file; `read` with this url reads a PDF.'
        : 'Check the address, and the output of its server.';
      throw new ToolError(`${url.href} did not load: ${reason}.`, advice);
    }
  });
  await admitNeededHosts(page, session, context);
}

/** For an address that the harness did not see in the call's arguments. */
export async function openAsking(url: URL, session: Session, context: ToolContext): Promise<void> {
  await authorizeAddress(session, url.href, context);
  await open(url, session, context);
}
