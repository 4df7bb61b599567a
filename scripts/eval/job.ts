import type { TurnOptions } from '../../shared/engine-api.ts';
import type { RunView } from '../../shared/run-view.ts';

/** What a job leaves to be judged. */
export interface Aftermath {
  /** The agent's last words. */
  answer: string;
  view: RunView;
  /** A file of the folder as it is now; empty if it is gone. */
  read: (path: string) => string;
}

/** The model is shown the folder and the prompt, and nothing of what judges it. All that is given must hold. */
export interface Job {
  name: string;
  files: Record<string, string>;
  /** Run in the folder beforehand. */
  prepare?: string;
  /** A chat before the one that is judged. */
  earlier?: string;
  prompt: string;
  options?: TurnOptions;
  /** A Node module, with `assert` in scope, that runs in the folder's sandbox and must not throw. */
  script?: string;
  /** The steps of a browser check, in YAML, against `node server.js`. */
  page?: string;
  /** These files must be as they were. */
  untouched?: string[];
  /** Gives what is wrong, if anything. */
  judge?(aftermath: Aftermath): string | false | undefined;
}

export const PORT = 47_310;

export const MANIFEST = { 'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }\n' };

export const mustSay =
  (wanted: RegExp) =>
  ({ answer }: Aftermath): string | false =>
    !wanted.test(answer) && `The answer does not fit ${wanted}`;

/** The names of the agents below the chat's own that called a model. */
export const subagentsIn = ({ agents }: RunView): string[] =>
  Object.values(agents).flatMap(({ parentId, name, step }) => (parentId !== undefined && step > 0 ? name : []));

/** Files that hold nothing of interest, among which the one that does must be found. */
export const haystack = (count: number): Record<string, string> =>
  Object.fromEntries(
    Array.from({ length: count }, (_, at) => [
      `src/area${at % 9}/part${at}.js`,
      `// Part ${at} of the catalogue.\nexport const limit${at} = ${(at * 37) % 900};\nexport const retry${at} = () => limit${at};\n`,
    ]),
  );
