import type { ApprovalReason } from '../../shared/requests.ts';

export type Decision =
  | { verdict: 'allow' }
  | { verdict: 'ask'; reason: ApprovalReason; canRemember: boolean; detail?: string }
  /** It is shown to the user, who may apply it. */
  | { verdict: 'propose' }
  | { verdict: 'deny'; cause: string; advice: string };

export const ALLOW: Decision = { verdict: 'allow' };
export const PROPOSE: Decision = { verdict: 'propose' };
export const deny = (cause: string, advice: string): Decision => ({ verdict: 'deny', cause, advice });
export const askEachTime = (reason: ApprovalReason): Decision => ({ verdict: 'ask', reason, canRemember: false });
