import type { PageFacts } from '../../shared/results.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import { addressToOpen } from './address.ts';
import { nameOf } from './describe.ts';
import { DialogOpen } from './dialogs.ts';
import { lookFor } from './look.ts';
import { openAsking } from './open.ts';
import { asUntrusted, pageView, takeNews } from './reply.ts';
import type { Session } from './session.ts';
import type { Snapshot } from './snapshot.ts';
import { clip } from './text.ts';
import type { Action } from './views.ts';

interface Visit {
  lines: string[];
  errors: string[];
  isSound: boolean;
}

/** Its first headings, or failing those its first words, and how many controls of each kind it has. */
function keyElements({ lines }: Snapshot): string {
  if (lines.length === 0) return 'The page is empty.';
  const headings = lines.filter(({ text, handle }) => !handle && text.startsWith('#'));
  const first = (headings.length > 0 ? headings : lines).slice(0, 3);
  const named = first.map(({ text, handle }) => (handle ? nameOf(handle, 60) : clip(text, 60)));
  const roles = Map.groupBy(
    lines.flatMap(({ handle }) => handle?.role ?? []),
    (role) => role,
  );
  return [...named, [...roles].map(([role, { length }]) => `${length} ${role}`).join(', ')].filter(Boolean).join(' · ');
}

async function visit(url: URL, expect: string | undefined, session: Session, context: ToolContext): Promise<Visit> {
  await openAsking(url, session, context);
  const { snapshot, met } = await lookFor(expect, session, context);
  const main = snapshot.page.mainFrame();
  const status = session.journal.requests.findLast(
    ({ request }) => request.isNavigationRequest() && request.frame() === main,
  )?.outcome;
  const { lines, errors } = takeNews(session);
  const redirect = snapshot.url !== url.href && `went to ${clip(snapshot.url, 200)}`;
  const heading = [status, redirect, clip(snapshot.title, 80), !met && `no ${JSON.stringify(expect)}`].filter(Boolean);
  return {
    lines: [heading.join(' · '), keyElements(snapshot), ...lines],
    errors,
    isSound: met && errors.length === 0 && snapshot.lines.length > 0,
  };
}

/** A route such as `/cart` belongs to the address before it, or to the open page. */
export const patrol: Action = async ({ urls = [], expect }, session, context) => {
  let base = session.latest?.url ?? '';
  const report: string[] = [];
  const errors: string[] = [];
  const visits: PageFacts['visits'] = [];
  let sound = 0;
  takeNews(session);
  for (const written of urls) {
    const isRoute = /^[/#?]/.test(written.trim()) && base.startsWith('http');
    const address = isRoute ? new URL(written.trim(), base).href : written;
    const seen = await Promise.try(() => {
      const url = addressToOpen(address, context);
      base = url.href;
      return visit(url, expect, session, context);
    }).catch((error: unknown): Visit => {
      if (!(error instanceof ToolError) || context.signal.aborted) throw error;
      const cause = error instanceof DialogOpen ? 'It stops to ask something in a dialog.' : error.message;
      return { lines: [cause], errors: [], isSound: false };
    });
    const [first, ...more] = seen.lines;
    report.push(
      `${seen.isSound ? 'OK' : 'PROBLEM'} ${clip(written, 200)}: ${first}`,
      ...more.map((line) => `  ${line}`),
    );
    errors.push(...seen.errors);
    visits.push({ url: clip(address, 2000), isSound: seen.isSound, consoleErrors: seen.errors });
    sound += Number(seen.isSound);
  }
  session.told = undefined;
  session.facts = { visits };
  return {
    text: `${sound} of ${urls.length} pages are sound.\n${asUntrusted(report)}`,
    view: pageView(base, session.latest?.title ?? '', errors),
    failure: sound < urls.length ? 'failed' : undefined,
  };
};
