import { z } from 'zod';
import { agentTextSchema } from './agent-editor.ts';
import { draftSchema } from './engine-api.ts';
import { pageInputSchema } from './pages.ts';
import { answerSchema } from './requests.ts';
import { autonomySchema, settingsSchema } from './settings.ts';
import { teamChoiceSchema } from './teams/api.ts';

const id = z.string();
const path = z.string();
const turnChoices = z.strictObject({
  autonomy: autonomySchema,
  model: z.string().optional(),
  check: z.string().optional(),
  subagents: z.boolean().optional(),
  team: teamChoiceSchema.optional(),
  trial: agentTextSchema.optional(),
});
const scope = z.strictObject({ turn: z.int().optional(), agentId: id.optional() });
const undoTarget = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('turn'), turn: z.int(), what: z.enum(['files', 'conversation', 'both']) }),
  z.strictObject({ kind: z.literal('file'), path, turn: z.int().optional() }),
  z.strictObject({ kind: z.literal('steps'), teamId: id, from: id }),
  z.strictObject({ kind: z.literal('redo') }),
]);

/** The window's calls about a run: its turns, pages, proof and undo. */
export const RUN_CALLS = {
  listChats: z.tuple([path, id.optional()]),
  watchRun: z.tuple([id.optional()]),
  renameRun: z.tuple([id, z.string().trim().min(1).max(200)]),
  deleteRun: z.tuple([id]),
  start: z.tuple([path, draftSchema, turnChoices]),
  send: z.tuple([id, draftSchema, turnChoices]),
  resume: z.tuple([id, turnChoices.pick({ autonomy: true, model: true })]),
  steer: z.tuple([id, id, draftSchema]),
  stop: z.tuple([id, id.optional()]),
  stopProcess: z.tuple([id, z.int()]),
  forwardPort: z.tuple([id, z.int().min(1).max(65_535)]),
  answer: z.tuple([id, id, answerSchema]),
  setAutonomy: z.tuple([id, autonomySchema]),
  applyProposals: z.tuple([id, z.array(z.strictObject({ agentId: id, key: id }))]),

  watchPage: z.tuple([z.strictObject({ runId: id, agentId: id }).optional()]),
  holdPage: z.tuple([id, id, z.boolean()]),
  sendToPage: z.tuple([id, id, pageInputSchema]),
  saveCheck: z.tuple([id, z.string()]),
  readProof: z.tuple([id]),
  exportProof: z.tuple([id, settingsSchema.shape.language.unwrap().exclude(['system'])]),

  listTurns: z.tuple([id]),
  listChanges: z.tuple([id, scope]),
  readChange: z.tuple([id, path, scope]),
  previewUndo: z.tuple([id, undoTarget]),
  previewUndoFile: z.tuple([id, undoTarget, path]),
  undo: z.tuple([id, undoTarget, z.strictObject({ paths: z.array(path), overwrite: z.array(path) })]),
};
