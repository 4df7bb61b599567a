import { carryFields } from '../../shared/agent-fields.ts';
import { benchOf, BLANK_AGENT, changeBench, createAgent, type Exchange, useAgents } from './agents.ts';
import { editDocument, useDocuments } from './documents.ts';
import { moveDraft, setDraftText, submitDraft } from './drafts.ts';
import { call } from './main-process.ts';

export const refineKeyOf = (file: string): string => `${file}#refine`;

const textOf = (file: string): string | undefined => useDocuments.getState()[file]?.text;

function replace(file: string, old: Exchange, next?: Exchange): void {
  const { exchanges = [] } = benchOf(file);
  changeBench(file, { exchanges: exchanges.flatMap((one) => (one === old ? (next ?? []) : one)) });
}

/** Has the model write or change the agent. What is edited by hand meanwhile stays. */
export async function refineAgent(workspace: string, file: string, words: string): Promise<void> {
  const before = textOf(file);
  if (before === undefined) return;
  const { exchanges = [] } = benchOf(file);
  const earlier = exchanges.filter(({ change }) => !change?.takenBack).map((one) => one.words);
  const asked: Exchange = { words };
  changeBench(file, { exchanges: [...exchanges, asked] });
  const isWanted = (): boolean => benchOf(file).exchanges?.includes(asked) ?? false;
  try {
    const current = before === BLANK_AGENT ? undefined : before;
    const { text: after, note } = await call('draftAgent', workspace, file, { words, current, earlier });
    const now = textOf(file);
    if (isWanted() && now !== undefined) editDocument(file, carryFields(now, before, after));
    replace(file, asked, { words, change: { note, before, after } });
  } catch (error) {
    if (!isWanted()) return;
    replace(file, asked);
    throw error;
  }
}

/** The words go back into the box. */
export function cancelRefining(file: string, asked: Exchange): void {
  replace(file, asked);
  setDraftText(refineKeyOf(file), asked.words);
  void call('cancelDraft', file);
}

/** Takes a change back, or makes it again. */
export function toggleChange(file: string, exchange: Exchange): void {
  const [text, { change }] = [textOf(file), exchange];
  if (text === undefined || !change) return;
  const { before, after, takenBack } = change;
  editDocument(file, takenBack ? carryFields(text, before, after) : carryFields(text, after, before));
  replace(file, exchange, { ...exchange, change: { ...change, takenBack: !takenBack } });
}

/** Starts a new agent from the words in the box `draftKey`. */
export async function describeAgent(workspace: string, draftKey: string): Promise<void> {
  const file = await createAgent(workspace, BLANK_AGENT);
  useAgents.setState({ tab: 'refine' });
  moveDraft(draftKey, refineKeyOf(file));
  await submitDraft(refineKeyOf(file), ({ text }) => refineAgent(workspace, file, text));
}
