import type { Access } from '../../shared/requests.ts';
import type { ToolResult } from '../../shared/results.ts';
import { remarkOnErrors } from '../lsp/edits.ts';
import type { Caller } from './tool.ts';

/** A call that has run, with what it touched. */
export interface MadeCall {
  accesses: Access[];
  result: ToolResult;
}

/** Something that Cadre adds to a call's result. It runs after every call, so it must be quick, and never throw. */
export type Remark = (call: MadeCall, caller: Caller) => string | undefined | Promise<string | undefined>;

const REMARKS: Remark[] = [remarkOnErrors, ({ accesses }, { reader, cwd }) => reader?.remarkOn(accesses, cwd)];

export async function remarksOn(call: MadeCall, caller: Caller): Promise<string[]> {
  // A guest has only the browser.
  if (caller.isGuest) return [];
  const remarks = await Promise.all(REMARKS.map(async (remark) => remark(call, caller)));
  return remarks.filter((text) => text !== undefined);
}
