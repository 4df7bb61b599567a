import type { Recording } from './checks.ts';
import type { ImageRef } from './messages.ts';
import type { Problem } from './problems.ts';

export interface TodoItem {
  text: string;
  status: 'pending' | 'doing' | 'done';
}

export interface DiffHunk {
  oldStart: number;
  newStart: number;
  /** Each begins with ' ', '+' or '-'. */
  lines: string[];
}

export interface DiffView {
  kind: 'diff';
  /** Relative to the workspace when inside it. */
  path: string;
  created: boolean;
  added: number;
  removed: number;
  hunks: DiffHunk[];
  /** The other files that the same call changed. */
  others?: DiffView[];
}

/** One for each file that a call changed. */
export const diffsOf = (view: ToolView | undefined): DiffView[] =>
  view?.kind === 'diff' ? [view, ...(view.others ?? [])] : [];

export const totalOf = (diffs: DiffView[]): Pick<DiffView, 'added' | 'removed'> => ({
  added: diffs.reduce((sum, { added }) => sum + added, 0),
  removed: diffs.reduce((sum, { removed }) => sum + removed, 0),
});

/** What a `browser` call found out on its way. */
export interface PageFacts {
  /** The elements that it acted on. */
  targets?: string[];
  /** The text that was to appear or, with `gone`, to go. */
  expected?: { text: string; gone: boolean; met: boolean };
  /** The pages of a patrol. */
  visits?: { url: string; isSound: boolean; consoleErrors: string[] }[];
}

export interface PageView extends PageFacts {
  kind: 'page';
  url: string;
  title: string;
  consoleErrors: string[];
  /** A person has used the page since the agent's last call. */
  afterPerson?: true;
}

export const COMPUTER_ACTIONS = [
  'screenshot',
  'zoom',
  'move',
  'click',
  'double_click',
  'right_click',
  'drag',
  'scroll',
  'type',
  'key',
] as const;

/** One action of `computer`, with what it takes to show it or to do it again. */
export interface ScreenView {
  kind: 'screen';
  action: (typeof COMPUTER_ACTIONS)[number];
  /** On a page, in CSS pixels from the viewport's corner; otherwise from the screen's. A click in a page's dialog has none. */
  at?: { x: number; y: number };
  /** What a drag passed through, and where it ended. */
  via?: { x: number; y: number }[];
  to?: { x: number; y: number };
  /** How far the page had been scrolled before the action. */
  scroll?: { x: number; y: number };
  /** Left out, as is `key`, when it went into a password field. */
  text?: string;
  key?: string;
  direction?: string;
  /** The page's address afterwards. Absent when the agent worked a whole screen. */
  url?: string;
  /** The settled screen afterwards. */
  screenshot?: ImageRef;
}

/** What a person is shown of a result, beside the text that the model gets. */
export type ToolView =
  | DiffView
  | ScreenView
  | { kind: 'file'; path: string; from: number; to: number; total: number }
  | { kind: 'matches'; count: number }
  /** `exitCode` is null while the command goes on in the background. */
  | { kind: 'command'; exitCode: number | null }
  /** Under `suggest`: the call was not run. Without a `diff` it is a command. */
  | { kind: 'proposal'; diff?: DiffView }
  | { kind: 'report'; facts: string[]; open: string[]; changedFiles: string[]; conflicts: string[] }
  | { kind: 'skill'; name: string }
  | { kind: 'todo'; items: TodoItem[] }
  | PageView;

export type FailureKind = 'invalid' | 'refused' | 'failed' | 'timeout' | 'stopped' | 'unknown';

export interface ToolResult {
  text: string;
  images?: ImageRef[];
  view?: ToolView;
  recording?: Recording;
  /** Present when the call did not succeed. `unknown` means that Cadre ended while it ran. */
  failure?: FailureKind;
  /** Present when the remedy lies with the user, so that it can be shown in their language. */
  problem?: Problem;
}
