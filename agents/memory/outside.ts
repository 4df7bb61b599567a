import { argumentsOf } from '../../shared/calls.ts';
import { isLoopback } from '../../shared/hosts.ts';
import type { RunView, ToolItem } from '../../shared/run-view.ts';
import { UNCONFIRMED } from './facts.ts';

const READS_OUTSIDE = ['webfetch', 'websearch', 'codesearch', 'mcp', 'computer'];
const FETCHES = /\b(curl|wget|gh|glab|lynx|w3m|git clone|npm (view|info))\s/;
const NAMES_THIS_MACHINE = /\s['"]?(https?:\/\/)?(localhost|127\.0\.0\.1)(?![\w.-])/;

const isRemote = (address: string): boolean => {
  const host = URL.parse(address)?.hostname;
  return Boolean(host) && !isLoopback(host ?? '');
};

function bringsOutsideText({ call, result }: ToolItem): boolean {
  if (!result || result.failure === 'refused' || result.failure === 'invalid') return false;
  if (READS_OUTSIDE.includes(call.name)) return true;
  if (call.name === 'memory') return result.text.includes(UNCONFIRMED);
  const { view } = result;
  if (view?.kind === 'page') return [view, ...(view.visits ?? [])].some(({ url }) => isRemote(url));
  if (call.name !== 'bash') return false;
  const command = String(argumentsOf(call)['command']);
  const addresses = command.match(/https?:\/\/[^\s'"]+/g) ?? [];
  const fetches = command.split(/[;&|\n]/).some((part) => FETCHES.test(part) && !NAMES_THIS_MACHINE.test(part));
  return fetches || addresses.some(isRemote);
}

/** Whether any agent of the run has read what a stranger wrote. Reports carry it from agent to agent. */
export const hasReadOutside = ({ agents }: RunView): boolean =>
  Object.values(agents).some(({ items }) => items.some((item) => item.kind === 'tool' && bringsOutsideText(item)));
