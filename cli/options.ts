import { InvalidArgumentError, Option } from 'commander';
import { hostIn } from '../shared/hosts.ts';
import { AUTONOMY_LEVELS } from '../shared/settings.ts';

export function count(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(text);
}

export function addHost(text: string, hosts: string[] = []): string[] {
  const host = hostIn(text);
  if (!host) throw new InvalidArgumentError('Give a host name, such as example.com.');
  return [...hosts, host];
}

export const collect = (text: string, earlier: string[] = []): string[] => [...earlier, text];

export const cwdOption = (): Option => new Option('--cwd <dir>', 'the folder to work on (default: the current one)');
export const autonomyOption = (): Option =>
  new Option('--autonomy <level>', 'what agents may do without asking').choices(AUTONOMY_LEVELS);

export function amount(text: string): number {
  if (!/^\d{1,9}(\.\d+)?$/.test(text)) throw new InvalidArgumentError('Give a number, such as 2 or 0.5.');
  return Number(text);
}
