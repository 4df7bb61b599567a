import type { ToolResult, ToolView } from '../../shared/results.ts';
import { failureOf } from '../harness/failure.ts';
import type { ToolError } from '../harness/tool.ts';
import { markIfOld } from './complaints.ts';
import { describeChange, describeView } from './describe.ts';
import { Dialogs } from './dialogs.ts';
import type { Session } from './session.ts';
import type { Snapshot } from './snapshot.ts';
import { clip } from './text.ts';

type Lead = string | ToolError;

/** Marks lines as a page's own words. The page cannot write the closing tag. */
export const asUntrusted = (lines: string[], tag = 'page'): string =>
  `<${tag} untrusted>\n${lines.join('\n').replace(new RegExp(`<(?=\\s*/?\\s*${tag}\\b)`, 'gi'), '‹')}\n</${tag}>`;

export const pageView = (url: string, title: string, consoleErrors: string[]): ToolView => ({
  kind: 'page',
  url: clip(url, 2000),
  title: clip(title, 200),
  consoleErrors,
});

/** Empties the journal. */
export function takeNews({ journal, network }: Session): { lines: string[]; errors: string[] } {
  const remark = (line: string): string => markIfOld(network.caller.resources.run, line);
  const errors = journal.errors.take(remark);
  const lines = [
    ...journal.notes.take().map((note) => `Note: ${note}`),
    ...errors.map((error) => `Console error: ${error}`),
    ...journal.warnings.take(remark).map((warning) => `Console warning: ${warning}`),
  ];
  return { lines, errors };
}

function compose(
  session: Session,
  { url, title }: { url: string; title: string },
  lead: Lead,
  body: string[],
): ToolResult {
  const { lines, errors } = takeNews(session);
  const own = typeof lead === 'string' ? { text: lead } : failureOf(lead);
  const text = `${own.text}\n${asUntrusted([...body, ...lines])}`.trimStart();
  return { ...own, text, view: pageView(url, title, errors) };
}

/** Cadre's own words or error, then the page's `body` with all that the journal has gathered. */
export function reply(session: Session, snapshot: Snapshot, lead: Lead, body: string[]): ToolResult {
  const { url, title, page } = snapshot;
  const { tabs, told } = session;
  const position = tabs.length > 1 && `tab ${tabs.indexOf(page)} of 0-${tabs.length - 1}`;
  const heading = [clip(title, 100), clip(url, 200), position].filter(Boolean).join(' · ');
  const isSamePlace = told?.url === url && told.title === title;
  session.told = snapshot;
  return compose(session, snapshot, lead, isSamePlace ? body : [heading, ...body]);
}

export function replyWithChange(session: Session, snapshot: Snapshot, lead: Lead, more: string[] = []): ToolResult {
  const { told } = session;
  // A link within the page changes only what is in sight.
  const hasJumped = told?.url !== snapshot.url && told?.screens.above !== snapshot.screens.above;
  const body = told && !hasJumped ? describeChange(told, snapshot) : describeView(snapshot);
  return reply(session, snapshot, lead, [...more, ...body]);
}

/** For a reply that does not describe the page, so that the next change is still told against the earlier view. */
export function replyAside(session: Session, snapshot: Snapshot, lead: Lead, body: string[]): ToolResult {
  const { told } = session;
  const result = reply(session, snapshot, lead, body);
  session.told = told;
  return result;
}

/** While a dialog is open, nothing else of the page can be read. */
export function replyWithDialog(session: Session, lead: Lead): ToolResult {
  const { dialog, latest } = session;
  const place = { url: dialog?.page()?.url() ?? '', title: latest?.title ?? '' };
  const advised = typeof lead === 'string' ? `${lead} Now answer with \`dialog\`.` : lead;
  return compose(session, place, advised, dialog ? [`${Dialogs.describe(dialog)} is open.`] : []);
}
