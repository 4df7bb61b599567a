import type { MenuItemConstructorOptions as Entry } from 'electron';
import type { Engine } from '../../shared/engine-api.ts';
import type { Arrival } from '../../shared/window-api.ts';
import type { Answer } from '../../shared/requests.ts';
import type { OpenRequest } from '../../shared/run-view.ts';
import type { BusyRun, TaskBoard } from '../../shared/tasks/api.ts';
import { say, text, translator } from '../texts.ts';
import { toRun } from './news.ts';
import { clipped, requestInWords } from './words.ts';

const LINE: Entry = { type: 'separator' };
const LONGEST_NAME = 40;
const LONGEST_SUBJECT = 80;
const MOST_IN_GROUP = 8;

export interface MenuActions {
  engine: Engine;
  /** Runs a click's work, and reports its failure. */
  act(work: () => unknown): void;
  show(arrival?: Arrival): Promise<void>;
  showPromptBox(): void;
  startsAtLogin: boolean;
  setStartAtLogin(wanted: boolean): void;
  quit(): Promise<void>;
}

/** One ampersand would mark an access key, and vanish. */
const literal = (label: string): string => label.replaceAll('&', '&&');
const short = (name: string): string => clipped(name, LONGEST_NAME);

/** It can be allowed here only if the menu shows the whole of it. A write would hide what is written. */
const fitsMenu = ({ request }: OpenRequest, subject: string): boolean =>
  request.kind === 'approval' &&
  ['command', 'host', 'fetch', 'port', 'device', 'read'].includes(request.access.kind) &&
  subject.length <= LONGEST_SUBJECT &&
  !/[\n\t]/.test(subject);

export function trayMenu(board: TaskBoard, actions: MenuActions): Entry[] {
  const { engine } = actions;
  const item = (label: string, work: () => unknown, more?: Entry): Entry => ({
    label: literal(label),
    click: () => actions.act(work),
    ...more,
  });
  const open = (run: BusyRun): Entry => item(say('tray.openRun'), () => actions.show(toRun(run)));

  function request(run: BusyRun, waiting: OpenRequest): Entry {
    const { title, subject } = requestInWords(waiting.request, short(run.title));
    const answer = (key: 'once' | 'refuse', given: Answer): Entry =>
      item(translator.t(`request.${key}`), () => engine.answer(run.id, waiting.requestId, given));
    const submenu = [
      ...(subject
        ? [
            {
              label: literal(fitsMenu(waiting, subject) ? subject : clipped(subject, LONGEST_SUBJECT)),
              enabled: false,
            },
            LINE,
          ]
        : []),
      open(run),
      ...(fitsMenu(waiting, subject) ? [answer('once', { kind: 'allow', scope: 'once' })] : []),
      answer('refuse', { kind: 'refuse' }),
    ];
    // The id keeps a menu from passing for that of an earlier request with the same words.
    return { id: waiting.requestId, label: literal(title), submenu };
  }

  const stoppable = (id: string, label: string, show: Entry, stop: () => unknown): Entry => ({
    id,
    label: literal(label),
    submenu: [show, item(say('tray.stop'), stop)],
  });
  const running = [
    ...board.busy.map((run) =>
      stoppable(run.id, say('tray.working', { name: short(run.title) }), open(run), () => engine.stop(run.id)),
    ),
    ...board.tasks
      .filter(({ active, queued }) => (active ?? queued) && !board.busy.some(({ id }) => id === active?.runId))
      .map(({ id, spec }) =>
        stoppable(
          `waits-${id}`,
          say('tray.queued', { name: short(spec.name) }),
          item(say('tray.openRun'), () => actions.show({ kind: 'task', taskId: id })),
          () => engine.stopTask(id),
        ),
      ),
  ];
  const groups: Entry[][] = [
    board.busy.flatMap((run) => run.requests.map((waiting) => request(run, waiting))),
    running,
    board.inbox.map(({ runId, title }) =>
      item(say('tray.review', { name: short(title) }), () => actions.show({ kind: 'result', runId }), {
        id: `result-${runId}`,
      }),
    ),
    board.tasks
      .filter(({ active }) => !active)
      .map(({ id, spec }) =>
        item(say('tray.start', { name: short(spec.name) }), () => engine.startTask(id), { id: `task-${id}` }),
      ),
  ];
  const folded = (entries: Entry[]): Entry[] =>
    entries.length > MOST_IN_GROUP + 1
      ? [...entries.slice(0, MOST_IN_GROUP), { label: say('tray.more'), submenu: entries.slice(MOST_IN_GROUP) }]
      : entries;

  return [
    ...groups.flatMap((entries) => (entries.length > 0 ? [...folded(entries), LINE] : [])),
    item(say('tray.prompt'), () => actions.showPromptBox()),
    item(say('tray.open'), () => actions.show()),
    LINE,
    item(say('tray.pause'), () => engine.pauseTasks(!board.paused), { type: 'checkbox', checked: board.paused }),
    item(say('tray.atLogin'), () => actions.setStartAtLogin(!actions.startsAtLogin), {
      type: 'checkbox',
      checked: actions.startsAtLogin,
    }),
    LINE,
    item(text('menu.quit'), () => actions.quit()),
  ];
}
