import { carryFields } from '../../shared/agent-fields.ts';
import { benchOf, BLANK_AGENT, changeBench, createAgent, type Exchange, useAgents } from './agents.ts';
import { editDocument, useDocuments } from './documents.ts';
import { moveDraft, setDraftText, submitDraft } from './drafts.ts';
import { call } from './main-process.ts';

export const refineKeyOf = (file: string): string => `${file}#refine`;

const textOf = (file: string): string | undefined => useDocuments.getState()[file]?.text;

/** Saving can move an agent to another file while the model works. Nothing once it was cancelled. */
const fileOf = (exchange: Exchange): string | undefined =>
  Object.keys(useAgents.getState().benches).find((file) => benchOf(file).exchanges?.includes(exchange));

function replace(old: Exchange, next?: Exchange): void {
  const file = fileOf(old);
  if (!file) return;
  const { exchanges = [] } = benchOf(file);
  changeBench(file, { exchanges: exchanges.flatMap((one) => (one === old ? (next ?? []) : one)) });
}

/** Has the model write or change the agent. What is edited by hand meanwhile stays. */
export async function refineAgent(workspace: string, file: string, words: string): Promise<void> {
  const before = textOf(file);
  if (before === undefined) return;
  const { exchanges = [] } = benchOf(file);
  const earlier = exchanges.filter(({ change }) => !change?.takenBack).map((one) => one.words);
  const asked: Exchange = { id: crypto.randomUUID(), words };
  changeBench(file, { exchanges: [...exchanges, asked] });
  try {
    const current = before === BLANK_AGENT ? undefined : before;
    const { text: after, note } = await call('draftAgent', workspace, asked.id, { words, current, earlier });
    const moved = fileOf(asked);
    const now = moved && textOf(moved);
    if (moved && now !== undefined) editDocument(moved, carryFields(now, before, after));
    replace(asked, { ...asked, change: { note, before, after } });
  } catch (error) {
    if (!fileOf(asked)) return;
    replace(asked);
    throw error;
  }
}

/** The words go back into the box. */
export function cancelRefining(file: string, asked: Exchange): void {
  replace(asked);
  setDraftText(refineKeyOf(file), asked.words);
  void call('cancelDraft', asked.id);
}

/** Takes a change back, or makes it again. */
export function toggleChange(file: string, exchange: Exchange): void {
  const [text, { change }] = [textOf(file), exchange];
  if (text === undefined || !change) return;
  const { before, after, takenBack } = change;
  editDocument(file, takenBack ? carryFields(text, before, after) : carryFields(text, after, before));
  replace(exchange, { ...exchange, change: { ...change, takenBack: !takenBack } });
}

/** Starts a new agent from the words in the box `draftKey`. */
export async function describeAgent(workspace: string, draftKey: string): Promise<void> {
  const file = await createAgent(workspace, BLANK_AGENT);
  useAgents.setState({ tab: 'refine' });
  moveDraft(draftKey, refineKeyOf(file));
  await submitDraft(refineKeyOf(file), ({ text }) => refineAgent(workspace, file, text));
}
