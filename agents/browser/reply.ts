import type { ToolResult, ToolView } from '../../shared/results.ts';
import { failureOf } from '../harness/failure.ts';
import type { ToolError } from '../harness/tool.ts';
import type { Session } from './session.ts';
import type { Snapshot } from './snapshot.ts';
import { clip } from './text.ts';

/** Marks lines as a page's own words. The page cannot write the closing tag. */
export const asUntrusted = (lines: string[]): string =>
  `<page untrusted>\n${lines.join('\n').replace(/<(?=\s*\/?\s*page\b)/gi, '‹')}\n</page>`;

export const pageView = (url: string, title: string, consoleErrors: string[]): ToolView => ({
  kind: 'page',
  url: clip(url, 2000),
  title: clip(title, 200),
  consoleErrors,
});

/** Cadre's own words or error, then the page's `body` with all that the journal has gathered. */
export function reply(session: Session, snapshot: Snapshot, lead: string | ToolError, body: string[]): ToolResult {
  const { url, title } = snapshot;
  const { tabs, told, journal } = session;
  const errors = journal.errors.take();
  const position = tabs.findIndex((tab) => tab.mainFrame() === snapshot.frames[0]);
  const heading = [clip(title, 100), clip(url, 200), tabs.length > 1 && `tab ${position} of 0-${tabs.length - 1}`];
  const isSamePlace = told?.url === url && told.title === title;
  const lines = [
    ...(isSamePlace ? [] : [heading.filter(Boolean).join(' · ')]),
    ...body,
    ...journal.notes.take().map((note) => `Note: ${note}`),
    ...errors.map((error) => `Console error: ${error}`),
  ];
  session.told = snapshot;
  const own = typeof lead === 'string' ? { text: lead } : failureOf(lead);
  return { ...own, text: `${own.text}\n${asUntrusted(lines)}`.trimStart(), view: pageView(url, title, errors) };
}
