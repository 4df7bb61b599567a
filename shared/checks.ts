// Checks that need no model: what `.cadre/checks/NAME.yaml` holds, and what replaying one gives.
import type { Autonomy } from './settings.ts';

/** An element as a person would point it out. */
export interface Locator {
  role?: string;
  name?: string;
  /** Words of its table row or list item, where the name is not enough. */
  row?: string;
  /** Counted from 1, where nothing else tells it from the others. */
  position?: number;
}

export const DESKTOP_ACTIONS = [
  'click',
  'double-click',
  'right-click',
  'move',
  'drag',
  'scroll',
  'type',
  'key',
] as const;

/** One action with its arguments, an assertion, or both. */
export interface Step {
  open?: string;
  click?: Locator;
  hover?: Locator;
  type?: Locator;
  select?: Locator;
  drag?: Locator;
  upload?: Locator;
  download?: Locator;
  press?: string;
  scroll?: Step['direction'] | 'top' | 'bottom';
  dialog?: 'accept' | 'dismiss';
  go?: 'back' | 'reload';
  tab?: number;
  resize?: [width: number, height: number];
  /** What only a mouse and keyboard could do. */
  desktop?: (typeof DESKTOP_ACTIONS)[number];

  text?: string;
  submit?: boolean;
  mouse?: 'double' | 'right';
  accept?: boolean;
  path?: string;
  to?: Locator;
  in?: Locator;
  /** In CSS pixels from the top left of the page, however it is scrolled. */
  at?: [x: number, y: number];
  via?: [x: number, y: number][];
  until?: [x: number, y: number];
  direction?: 'up' | 'down' | 'left' | 'right';

  expect?: string;
  gone?: string;
  /** The page looks different from before the desktop steps. For when they change only a drawing. */
  redrawn?: boolean;
}

export interface Check {
  /** The command that serves the first page. */
  server?: string;
  login?: string;
  consoleErrors?: 'fail' | 'ignore';
  steps: Step[];
}

/** What a call that worked adds to a check, kept with its result. It holds no secret. */
export interface Recording {
  steps: Step[];
  /** Words that it made appear, which can stand as an assertion where none was stated. */
  shows?: string;
  /** For a call that loads the page afresh: its address, and the command of the run that serves it. */
  loaded?: { url: string; server?: string };
  /** All before it has become a check. */
  isSaved?: true;
}

export interface SavedCheck {
  /** Relative to the workspace. */
  path: string;
  steps: number;
  /** The environment variables that a replay needs. */
  variables: string[];
}

export interface CheckFailure {
  /** Counted from 1. Absent when the server did not start, or only the console failed the check. */
  step?: { number: number; text: string };
  cause: string;
  url?: string;
  console: string[];
  screenshot?: Uint8Array;
}

export interface CheckResult {
  steps: number;
  ms: number;
  failure?: CheckFailure;
}

export interface CheckOptions {
  autonomy?: Autonomy;
  allowedHosts?: string[];
  allowUnsandboxed?: boolean;
}

export interface CheckApi {
  listChecks(workspace: string): Promise<string[]>;
  /** Saves a run's latest browser session. It replaces no file. */
  saveCheck(runId: string, name: string): Promise<SavedCheck>;
  /** With the rights of an agent that has nobody to ask. A file that cannot be used is thrown as a problem. */
  replayCheck(workspace: string, name: string, options: CheckOptions, signal: AbortSignal): Promise<CheckResult>;
}
