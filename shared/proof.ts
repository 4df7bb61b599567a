// What a run has shown of its work. It is gathered from what was run, and holds no word of a model's own account.
import type { Outcome } from './events.ts';
import type { ImageRef, ToolCall } from './messages.ts';
import type { PageView } from './results.ts';
import type { Language } from './settings.ts';

type Verdict = NonNullable<Outcome['checked']>;

/** What a pass needed besides the DOM. */
export type Help = 'desktop' | 'person';

export type Check = {
  seq: number;
  agent: string;
  verdict: Verdict;
  help: Help[];
  /** Files were changed after it. */
  outdated: boolean;
  /** The end of a command's output, or why a page failed. */
  output: string;
} & (
  | { kind: 'command'; command: string; exitCode: number | null; byUser: boolean }
  | { kind: 'page'; call: ToolCall; view: PageView }
  | { kind: 'visit'; url: string }
);

export interface ProofPage {
  agent: string;
  url: string;
  title: string;
  /** Since it was last loaded. */
  consoleErrors: string[];
  outdated: boolean;
  /** Those that agents asked for, and then the page as it was left. */
  images: ImageRef[];
}

export interface TurnProof {
  seq: number;
  at: number;
  /** What the user asked. */
  asked: string;
  /** Absent while the turn is under way. */
  verdict?: Verdict;
  help: Help[];
  checks: Check[];
  pages: ProofPage[];
}

export interface ProofApi {
  /** The turns that ran or changed something, latest first. */
  readProof(runId: string): TurnProof[];
  /** Writes it as one HTML file that needs nothing else. */
  exportProof(runId: string, path: string, language: Language): Promise<void>;
}

export const proofFileName = (runId: string): string => `proof-${runId}.html`;
