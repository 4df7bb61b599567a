import { z } from 'zod';
import type { Problem } from './problems.ts';

export interface ServerStatus {
  name: string;
  file: string;
  /** Its command or address as written, with no variable expanded. */
  target: string;
  /** `idle` starts at first use, and `signIn` wants the user to sign in. */
  state: 'off' | 'untrusted' | 'idle' | 'starting' | 'running' | 'signIn' | 'failed';
  /** Known once it has run. */
  tools?: string[];
  /** It is running in the sandbox. */
  isConfined?: true;
  isSignedIn?: boolean;
  problem?: Problem;
}

export interface ServerList {
  servers: ServerStatus[];
  /** One for each file that could not be read. */
  problems: Problem[];
  homeFile: string;
}

export interface McpApi {
  /** Starts nothing. */
  listServers(workspace: string): Promise<ServerList>;
  /** Starts it afresh, and lists its tools. */
  startServer(workspace: string, name: string): Promise<void>;
  stopServer(workspace: string, name: string): Promise<void>;
  /** `open` is given the address at which the user signs in. */
  signInToServer(workspace: string, name: string, open: (url: string) => unknown, signal?: AbortSignal): Promise<void>;
  signOutOfServer(workspace: string, name: string): Promise<void>;
  /** Allows `server/tool`, or every tool of `server`, for good. */
  grantServer(workspace: string, name: string): Promise<void>;
}

const server = z.tuple([z.string(), z.string()]);

export const MCP_CALLS = {
  listServers: z.tuple([z.string()]),
  startServer: server,
  stopServer: server,
  signInToServer: server,
  cancelServerSignIn: z.tuple([]),
  signOutOfServer: server,
};
