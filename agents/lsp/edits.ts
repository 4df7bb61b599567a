// Tells an agent of the errors that its edits cause: in the edit's own result if they are known soon, or else
// before its next step or its end.
import { isInside } from '../files/real-path.ts';
import type { Remark } from '../harness/remarks.ts';
import type { Resources } from '../harness/resources.ts';
import type { Caller } from '../harness/tool.ts';
import { untilAborted } from '../harness/until-aborted.ts';
import { prompt } from '../prompts.ts';
import { kindFor, type ServerKind } from './catalog.ts';
import { Servers } from './servers.ts';
import { findProgram, rootOf } from './survey.ts';

/** One agent's edits in one project that have not been checked, each with the file's text before the first of them. */
interface Unchecked {
  before: Map<string, string>;
  checking?: Promise<void>;
  isQuick: boolean;
}

interface EditChecks {
  /** By server. */
  projects: Map<string, Unchecked>;
  reports: string[];
  /** A final answer has waited in vain, and no other will. */
  isOverdue?: true;
}

// By job, but not among its resources, which are closed when the agent hands work over.
const checksByJob = new WeakMap<Resources, EditChecks>();

/** The servers of a run's copies end with the run. */
class CopyServers extends Map<string, Servers> implements AsyncDisposable {
  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this].map(([copy, servers]) => servers.stopWithin(copy)));
  }
}

export function serversOf({ resources, workspace, project }: Caller): Servers {
  const servers = resources.app.get(Servers);
  if (workspace !== project.path) resources.run.get(CopyServers).set(workspace, servers);
  return servers;
}

async function check(
  caller: Caller,
  kind: ServerKind,
  root: string,
  unchecked: Unchecked,
  reports: string[],
): Promise<void> {
  const { newErrors } = await import('./new-errors.ts');
  const servers = serversOf(caller);
  for (let edits = new Map<string, string>(); unchecked.before.size > 0;) {
    // What a check found may have been mended by an edit that came meanwhile, so the two are checked together.
    edits = new Map([...unchecked.before, ...edits]);
    unchecked.before.clear();
    // No edit waits on a question.
    const server = await servers.get({ ...caller, authorize: undefined }, kind, root);
    const all = edits;
    const report = await server.use(servers.commandAt, async (session) => {
      const began = performance.now();
      return newErrors(session, all, caller).finally(() => (server.lastCheckMs = performance.now() - began));
    });
    if (report && unchecked.before.size === 0) reports.push(report);
  }
}

export function noteEdit(caller: Caller, path: string, before: string): void {
  const { settings, workspace, resources, env } = caller;
  const kind = kindFor(settings.lsp, path);
  if (!kind || !isInside(workspace, path)) return;
  const { root, isProject } = rootOf(kind, path, workspace);
  const server = resources.app.peek(Servers)?.running(kind, root);
  if (!server && !(isProject && findProgram(kind, root, env))) return;

  const checks: EditChecks = checksByJob.get(resources.job) ?? { projects: new Map(), reports: [] };
  checksByJob.set(resources.job, checks);
  const { projects, reports } = checks;
  const unchecked: Unchecked = projects.get(`${kind.name}\0${root}`) ?? { before: new Map(), isQuick: false };
  projects.set(`${kind.name}\0${root}`, unchecked);
  if (!unchecked.before.has(path)) unchecked.before.set(path, before);
  unchecked.isQuick = server?.answersWithin(settings.lsp.waitMs) ?? false;
  // A server that fails must not fail the edit. The `lsp` tool and the settings say what is wrong with it.
  unchecked.checking ??= check(caller, kind, root, unchecked, reports)
    .catch(() => unchecked.before.clear())
    .finally(() => (unchecked.checking = undefined));
}

export function lateErrors({ resources }: Caller): string | undefined {
  return checksByJob.get(resources.job)?.reports.splice(0).join('\n') || undefined;
}

async function endsWithin(checks: Promise<void>[], ms: number): Promise<boolean> {
  const { promise: timeUp, resolve } = Promise.withResolvers<boolean>();
  using _timer = setTimeout(resolve, ms, false);
  return await Promise.race([Promise.all(checks).then(() => true), timeUp]);
}

/** Before a final answer stands. Afterwards `lateErrors` has what was found, or says that it is not known. */
export async function finishChecks({ resources, settings }: Caller, signal: AbortSignal): Promise<void> {
  const checks = checksByJob.get(resources.job);
  const open = [...(checks?.projects.values() ?? [])].flatMap(({ checking }) => checking ?? []);
  if (!checks || checks.isOverdue || open.length === 0) return;
  if (await untilAborted(endsWithin(open, settings.lsp.answerWaitMs), signal)) return;
  checks.isOverdue = true;
  checks.reports.push(prompt('prompts/edits-unchecked'));
}

export const remarkOnErrors: Remark = async ({ accesses, result }, caller) => {
  const servers = caller.resources.app.peek(Servers);
  if (servers && accesses.some(({ kind }) => kind === 'command')) servers.commandAt = performance.now();
  const checks = result.view?.kind === 'diff' ? checksByJob.get(caller.resources.job) : undefined;
  if (!checks) return undefined;
  const soon = [...checks.projects.values()].flatMap(({ checking, isQuick }) => (isQuick && checking) || []);
  await endsWithin(soon, caller.settings.lsp.waitMs);
  return lateErrors(caller);
};
