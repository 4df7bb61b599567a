import type { AGENT_EDITOR_CALLS } from '../shared/agent-editor.ts';
import type { DOCUMENT_CALLS } from '../shared/documents.ts';
import type { Engine } from '../shared/engine-api.ts';
import type { Handlers } from './ipc.ts';

export function editorHandlers(
  engine: Engine,
): Pick<Handlers, keyof typeof DOCUMENT_CALLS | keyof typeof AGENT_EDITOR_CALLS> {
  const drafts = new Map<string, AbortController>();
  return {
    readDocument: (workspace, file) => engine.readDocument(workspace, file),
    newDocumentFile: (workspace, kind, place, name) => engine.newDocumentFile(workspace, kind, place, name),
    saveDocument: (workspace, document) => engine.saveDocument(workspace, document),
    deleteDocument: (workspace, file) => engine.deleteDocument(workspace, file),
    restoreDocument: (workspace, file) => engine.restoreDocument(workspace, file),

    previewAgent: (workspace, agent, autonomy) => engine.previewAgent(workspace, agent, autonomy),
    priceAgent: (workspace, agent) => engine.priceAgent(workspace, agent),
    copyAgent: (workspace, agent) => engine.copyAgent(workspace, agent),
    switchAgent: (workspace, choice) => engine.switchAgent(workspace, choice),
    followRename: (workspace, renaming) => engine.followRename(workspace, renaming),
    draftAgent(workspace, id, request) {
      const controller = new AbortController();
      drafts.set(id, controller);
      return engine.draftAgent(workspace, request, controller.signal).finally(() => drafts.delete(id));
    },
    cancelDraft: (id) => drafts.get(id)?.abort(),
  };
}
