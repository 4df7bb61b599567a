import type { DOCUMENT_CALLS } from '../shared/documents.ts';
import type { Engine } from '../shared/engine-api.ts';
import type { Handlers } from './ipc.ts';

export function editorHandlers(engine: Engine): Pick<Handlers, keyof typeof DOCUMENT_CALLS> {
  return {
    readDocument: (workspace, file) => engine.readDocument(workspace, file),
    newDocumentFile: (workspace, kind, place, name) => engine.newDocumentFile(workspace, kind, place, name),
    saveDocument: (workspace, document) => engine.saveDocument(workspace, document),
    deleteDocument: (workspace, file) => engine.deleteDocument(workspace, file),
    restoreDocument: (workspace, file) => engine.restoreDocument(workspace, file),
  };
}
