import { isLoopback } from '../../shared/hosts.ts';
import type { Check, CheckFailure, CheckOptions, CheckResult, Step } from '../../shared/checks.ts';
import type { GuestResult } from '../../shared/engine-api.ts';
import { ProblemError } from '../../shared/problems.ts';
import { parseAddress } from '../browser/address.ts';
import { Passwords } from '../browser/passwords.ts';
import { readDefinitionFile } from '../definitions/definition-file.ts';
import { admitGuest } from '../orchestrator/guest.ts';
import type { Services } from '../orchestrator/run.ts';
import { defineTool, type Tool } from '../harness/tool.ts';
import { quoted } from '../harness/shell/runner.ts';
import { bashTool } from '../tools/bash.ts';
import { formatStep, parseCheck } from './file.ts';
import { checkFile, listChecks } from './place.ts';
import { Replayer } from './replayer.ts';
import { mapTexts, readVariables, withValues } from './variables.ts';

const SERVER_SECONDS = 60;

export type CallTool = (tool: Tool, input: unknown) => Promise<Pick<GuestResult, 'text' | 'failure' | 'problem'>>;

export async function loadCheck({ store }: Services, workspace: string, name: string): Promise<Check> {
  const file = checkFile(workspace, name);
  const text = await readDefinitionFile(file);
  if (text === undefined)
    throw new ProblemError('checkMissing', { name, names: listChecks(workspace).join(', ') || '-' });
  const check = parseCheck(file, text);
  if (check.login && !store.rights.isTrusted(workspace)) throw new ProblemError('checkNeedsTrust', { file });
  return check;
}

/**
 * An agent's `bash`, which leaves a server that is already up alone, and fails unless one comes up. For a copy of the
 * workspace, the user's own server does not count: it serves other files.
 */
function serverTool(url: URL, port: number, isCopy: boolean): Tool {
  return defineTool({
    ...bashTool,
    async run(input, context) {
      const isUp = (): Promise<boolean> => context.shells.entrance.isListening(port, url.hostname);
      if (isCopy ? context.shells.entrance.isListeningInCell(port) : await isUp()) return { text: '' };
      const { text } = await bashTool.run(input, context);
      return (await isUp())
        ? { text }
        : { text: `The server did not listen on port ${port}.\n${text}`, failure: 'failed' };
    },
  });
}

/** Without the advice, which is for a model, or the page, which the evidence shows. */
const causeOf = ({ text }: { text: string }): string => text.replace(/^Error: /, '').replace(/\nNext: [^]*/, '');

async function takeSteps(
  check: Check,
  values: Map<string, string>,
  take: (step: Step) => ReturnType<CallTool>,
): Promise<Pick<CheckFailure, 'step' | 'cause'> | undefined> {
  for (const [at, written] of check.steps.entries()) {
    // A password that was typed a key at a time stands as one variable.
    const isKeyed = written.press?.startsWith('${');
    const { press, ...rest } = written;
    const step = withValues<Step>(isKeyed ? { ...rest, desktop: 'type', text: press } : written, values);
    const result = await take(step);
    if (result.problem) throw new ProblemError(result.problem.code, result.problem.params);
    if (result.failure) return { step: { number: at + 1, text: formatStep(written) }, cause: causeOf(result) };
  }
  return undefined;
}

export async function replay(
  services: Services,
  { workspace, name, options }: { workspace: string; name: string; options: CheckOptions },
  signal: AbortSignal,
): Promise<CheckResult> {
  const check = await loadCheck(services, workspace, name);
  const tools: Tool[] = [];
  await using guest = await admitGuest(services, workspace, options, { tools, login: check.login });
  return await replayWith(check, { workspace, name, env: services.env }, (tool, input) => {
    tools[0] = tool;
    return guest.call(tool.name, input, signal);
  });
}

/** Every step goes through `call`, and so through the harness of whoever replays it. */
export async function replayWith(
  check: Check,
  {
    workspace,
    name,
    env,
    isCopy = false,
  }: { workspace: string; name: string; env: NodeJS.ProcessEnv; isCopy?: boolean },
  call: CallTool,
): Promise<CheckResult> {
  const began = performance.now();
  const values = readVariables(check, env);
  const url = parseAddress(withValues(check.steps[0]?.open ?? '', values), { cwd: workspace, workspace });
  const port = url && isLoopback(url.hostname) ? Number(url.port) : 0;
  if (check.server && !port) throw new ProblemError('checkNoPort', { file: checkFile(workspace, name) });

  const replayer = new Replayer(check.steps);

  const command =
    check.server && withValues(check.server, new Map([...values].map(([key, value]) => [key, quoted(value)])));
  const server =
    command && url
      ? await call(serverTool(url, port, isCopy), { command, until: port, timeout: SERVER_SECONDS })
      : undefined;
  let fault = server?.failure
    ? { cause: causeOf(server) }
    : await takeSteps(check, values, (step) => call(replayer.tool, step));
  if (check.consoleErrors !== 'ignore' && replayer.errors().length > 0) fault ??= { cause: 'The console has errors.' };

  const result = { steps: check.steps.length, ms: Math.round(performance.now() - began) };
  if (!fault) return result;
  const { screenshot, ...told } = await replayer.evidence();
  const secrets = new Passwords();
  for (const value of values.values()) secrets.add(value);
  return {
    ...result,
    failure: { ...mapTexts({ ...fault, ...told }, (text) => secrets.hide(text, { isData: true })), screenshot },
  };
}
