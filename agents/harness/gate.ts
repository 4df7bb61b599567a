import type { Access, Answer, ApprovalRequest } from '../../shared/requests.ts';
import { type GitWitness, guardGit } from './commands/git-guard.ts';
import type { Decision } from './decision.ts';
import { STOPPED } from './failure.ts';
import { decide, withoutAsking } from './policy.ts';
import { sandboxProblem } from './sandbox/status.ts';
import type { Situation } from './situation.ts';
import { type Caller, ToolError } from './tool.ts';

export interface GateKeeper extends Omit<GitWitness, 'signal'> {
  /** As things stand now: the user can change the autonomy and the grants at any time. */
  situation(): Omit<Situation, 'sandboxed'>;
  /** Resolves to nothing when there is nobody to ask, when `signal` fires, or once `isNeeded` has turned false. */
  approve(
    callId: string,
    request: ApprovalRequest,
    signal: AbortSignal,
    isNeeded: () => boolean,
  ): Promise<Answer | undefined>;
}

const hasSandbox = async ({ env, settings }: Caller): Promise<boolean> =>
  (await sandboxProblem(env, settings)) === undefined;

/**
 * Takes what a call will touch through the policy and, where that says so, to the user. It throws a refusal.
 * `propose` means that the call must not run, but be shown.
 */
export async function pass(
  keeper: GateKeeper,
  callId: string,
  accesses: Access[],
  signal: AbortSignal,
): Promise<'allow' | 'propose'> {
  const command = accesses.find((access) => access.kind === 'command');
  const sandboxed = command !== undefined && (await hasSandbox(keeper.caller));
  const decisionFor = (access: Access): Decision => decide(access, { ...keeper.situation(), sandboxed });
  // A proposed command may name a port or a device too. Those are decided when it is applied.
  const first = accesses.map(decisionFor);
  const proposed = first.some(({ verdict }) => verdict === 'propose');
  // Refusals come first, so that nobody is asked about a call that cannot run anyway.
  if (!proposed) first.forEach(throwIfDenied);
  const guarded = command && (await guardGit(command.command, { ...keeper, signal }));
  const git = guarded && withoutAsking(guarded, keeper.situation());
  if (git) throwIfDenied(git);
  if (proposed) return 'propose';

  if (command && git) await settle(keeper, callId, command, () => git, signal);
  for (const [index, access] of accesses.entries()) {
    if (
      first[index]?.verdict !== 'allow' &&
      (await settle(keeper, callId, access, () => decisionFor(access), signal)) === 'propose'
    )
      return 'propose';
  }
  return 'allow';
}

function throwIfDenied(decision: Decision): void {
  if (decision.verdict === 'deny') throw new ToolError(decision.cause, decision.advice, 'refused');
}

async function settle(
  keeper: GateKeeper,
  callId: string,
  access: Access,
  current: () => Decision,
  signal: AbortSignal,
): Promise<'allow' | 'propose'> {
  const decision = current();
  throwIfDenied(decision);
  if (decision.verdict !== 'ask') return decision.verdict === 'propose' ? 'propose' : 'allow';

  const { reason, canRemember, detail } = decision;
  const isNeeded = (): boolean => current().verdict === 'ask';
  const answer = await keeper.approve(
    callId,
    { kind: 'approval', access, reason, canRemember, detail },
    signal,
    isNeeded,
  );
  if (signal.aborted) throw STOPPED;
  if (answer?.kind === 'allow') return 'allow';
  if (!answer && !isNeeded()) return settle(keeper, callId, access, current, signal);
  if (!answer) {
    throw new ToolError(
      `This needs the user's approval (${WHY[reason]}), and this run has nobody to ask.`,
      'Do without it, or say in your answer what is left and why.',
      'refused',
    );
  }
  const words = answer.kind === 'refuse' ? answer.advice : answer.text;
  const advice = words
    ? `Follow what they said: ${words}`
    : 'Do not get the same effect another way. Go on without it, or ask.';
  throw new ToolError('The user refused this call.', advice, 'refused');
}

const WHY: Record<ApprovalRequest['reason'], string> = {
  risky: 'it may delete or publish something',
  rule: 'a rule says so',
  noSandbox: 'this machine has no sandbox; the user can pass --allow-unsandboxed with --autonomy auto',
  unsandboxed: 'it would run outside the sandbox',
  serverStart: "it would start a server that can run the workspace's code outside the sandbox",
  repository: "it would delete a repository's history",
  foreignFiles: 'it would commit changes that this run did not make',
  outside: 'the path is outside the workspace',
  protected: "the file is git's or Cadre's own, or defines agents",
  host: 'the host is new',
  port: "the port is the user's own",
  device: 'it would use a device',
  mcp: 'it would call an MCP server; the user can run `cadre servers --allow SERVER/TOOL`',
  pageHosts: 'the hosts are new',
  remoteClick: 'it would click on a site that is not local; the user can run `cadre grants --site HOST --allow click`',
  remoteType: 'it would type on a site that is not local; the user can run `cadre grants --site HOST --allow type`',
  password: 'it would use a password field; the user can run `cadre grants --site HOST --allow password`',
  desktop: "it would use the user's own desktop",
  wholeDesktop: "it would see and use all of the user's own desktop",
};
