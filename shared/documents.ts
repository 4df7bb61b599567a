import { z } from 'zod';

/** An agent or team file as an editor holds it. */
export interface DefinitionDocument {
  file: string;
  /** With `\n` for line ends and no byte-order mark. Saving gives the file its own form again. */
  text: string;
  /** Stands for the bytes that were read. */
  version: string;
}

const path = z.string();

export const DOCUMENT_CALLS = {
  readDocument: z.tuple([path, path]),
  newDocumentFile: z.tuple([path, z.enum(['agents', 'teams']), z.enum(['workspace', 'home']), z.string()]),
  saveDocument: z.tuple([path, z.strictObject({ file: path, text: z.string(), version: z.string().optional() })]),
  deleteDocument: z.tuple([path, path]),
  restoreDocument: z.tuple([path, path]),
};

/** Each takes the workspace first, and refuses a file that is not an agent's or a team's. */
export interface DocumentApi {
  readDocument(workspace: string, file: string): Promise<DefinitionDocument | undefined>;
  /** A free path in that folder for a definition of this name, whatever the name holds. */
  newDocumentFile(
    workspace: string,
    kind: 'agents' | 'teams',
    place: 'workspace' | 'home',
    name: string,
  ): Promise<string>;
  /** Refused unless the file is still at `version` or, with none, does not exist. */
  saveDocument(
    workspace: string,
    document: Omit<DefinitionDocument, 'version'> & { version?: string },
  ): Promise<DefinitionDocument>;
  deleteDocument(workspace: string, file: string): Promise<void>;
  /** Takes back the latest deletion of that file. */
  restoreDocument(workspace: string, file: string): Promise<void>;
  /** Tells of any change on disk to the agents and teams that this workspace sees. Returns the way to stop. */
  watchDocuments(workspace: string, onChange: () => void): () => void;
}
