import { app, Notification } from 'electron';
import { resourcePath } from '../../agents/paths.ts';
import type { Language } from '../../shared/settings.ts';
import { endingInWords, timeInWords } from '../../shared/tasks/words.ts';
import { describeProblem } from '../../shared/translate.ts';
import { say, translator } from '../texts.ts';
import type { News } from './news.ts';
import { clipped, requestInWords } from './words.ts';

const MOST_KEPT = 20;
const LONGEST_BODY = 240;

// Windows shows notifications only under the id of the installer's shortcut: `appId` in electron-builder.yml.
if (process.platform === 'win32' && app.isPackaged) app.setAppUserModelId('app.cadre.desktop');

// One that is collected no longer answers a click.
const shown: Notification[] = [];

/** Linux's notification servers read the body as markup. */
const asText = (body: string): string =>
  process.platform === 'linux' ? body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;') : body;

export function notify(title: string, body: string, onClick: () => void): void {
  if (!Notification.isSupported()) return;
  const notification = new Notification({
    title,
    body: asText(clipped(body, LONGEST_BODY)),
    icon: resourcePath('icons', 'icon.png'),
  });
  notification.on('click', onClick).show();
  if (shown.push(notification) > MOST_KEPT) shown.shift()?.close();
}

export function newsInWords(news: News): [title: string, body: string] {
  if (news.kind === 'result') return [news.title, say('held.files', { files: news.files })];
  if (news.kind === 'asks') {
    const { title, subject } = requestInWords(news.request, news.title);
    return [title, subject];
  }
  const { last, active, failures, backOffUntil, spec } = news.task;
  const backsOff = backOffUntil && spec.trigger.kind !== 'manual' && !news.task.blockedBy;
  const parts = [
    backsOff
      ? say('state.backingOff', { failures, time: timeInWords(backOffUntil, translator.language as Language) })
      : last && !active && endingInWords(last, say),
    news.problem && describeProblem(translator, news.problem),
  ];
  return [news.title, parts.filter(Boolean).join(' · ') || (last ? endingInWords(last, say) : '')];
}
