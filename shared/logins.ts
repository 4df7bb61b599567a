import type { Problem } from './problems.ts';

/** For a login or a check, each of which is a file of that name. */
export const PLAIN_NAME = /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,59}$/u;

/** All that is ever told of a saved login. */
export interface Login {
  name: string;
  /** Those for which it holds cookies or storage. */
  sites: string[];
  savedAt: number;
}

/** The browser that agents would get, or why there is none. `install` is the command that gets one. */
export type BrowserStatus = { path: string } | { problem: Problem; install?: string };

export interface LoginApi {
  browserStatus(): Promise<BrowserStatus>;
  listLogins(): Promise<Login[]>;
  /** Opens a browser for the user, and saves what it holds once they close it, or `done` resolves. */
  signIn(name: string, address: string, done?: Promise<unknown>): Promise<Login>;
  removeLogin(name: string): Promise<void>;
}
