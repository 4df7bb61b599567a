// What the main process and the preload script give the window.
import type { Command } from './commands.ts';
import type { AnyEvent } from './events.ts';
import type { PageNews } from './pages.ts';
import type { Problem } from './problems.ts';
import type { Language, Settings } from './settings.ts';

export interface Preferences extends Pick<Settings, 'language' | 'theme' | 'autonomy' | 'singleAgent'> {
  /** `language`, with `system` resolved. */
  spoken: Language;
  /** Why a settings file could not be read. The other fields then come from what could. */
  problem?: Problem;
}

/** What the window was opened, or brought forward, to show. */
export type Arrival =
  | { kind: 'folder'; folder: string }
  | { kind: 'run'; folder: string; runId: string }
  | { kind: 'result'; runId: string }
  | { kind: 'task'; taskId?: number };

export interface TrayStatus {
  /** Whether this desktop shows the icon. */
  isShown: boolean;
  startsAtLogin: boolean;
  shortcut: string;
  /** Why the shortcut does not work. */
  problem?: Problem;
}

/** What the main process tells the window. Nothing is answered. */
export interface WindowApi {
  /** The watched run as it stands. Every later `runAdvanced` follows on from it, with no gap and no overlap.
   * Its events are in JSON, since a text crosses to the page several times faster than thousands of objects. */
  runLoaded(runId: string, events: string): void;
  runAdvanced(runId: string, events: AnyEvent[]): void;
  /** Some run began, ended, or started or stopped waiting on the user. */
  runsChanged(): void;
  /** An agent or team file of the open workspace changed on disk. */
  definitionsChanged(): void;
  pageChanged(agentId: string, news: PageNews): void;
  runCommand(command: Command): void;
  /** There is an arrival to take. */
  arrived(): void;
  tasksChanged(): void;
  showProblem(problem: Problem): void;
}

/** All that the preload script gives the page. */
export interface Bridge {
  platform: string;
  /** Empty for a file that is not on disk, such as an image dragged from a page. */
  pathOf(file: File): string;
  post(message: unknown): void;
  listen(listener: (message: unknown) => void): void;
}
