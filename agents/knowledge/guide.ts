import type { GuideEntry } from '../../shared/knowledge.ts';

/** The text of one file: a guide's own, or one that it imports. */
export interface Passage {
  file: string;
  /** Its path as the model is told it. */
  label: string;
  text: string;
  isImport?: true;
}

/** Instructions, a rule, a skill or a command. */
export interface Guide extends GuideEntry {
  passages: Passage[];
  /** Whether the `skill` tool finds and loads it. */
  forModel: boolean;
  /** Whether one of its `globs` takes this path of the workspace. */
  covers?: (path: string) => boolean;
  /** A skill's own folder, as a real path. */
  folder?: string;
  /** What its arguments are called, in order. */
  argumentNames?: string[];
  /** The tools that an agent loses while it follows this. */
  barred?: string[];
}

const TAGS = { instructions: 'instructions', rule: 'rule', skill: 'skill', command: 'skill' };

/** How a block ends, whichever file it came from. Finding this in a context shows that the model has the text. */
export const contentOf = (text: string): string => `>\n${text}\n</`;

export function blockOf({ kind }: Guide, { label, text }: Passage): string {
  return `<${TAGS[kind]} file=${JSON.stringify(label)}${contentOf(text)}${TAGS[kind]}>`;
}
