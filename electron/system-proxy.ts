import { session } from 'electron';
import { isLoopback } from '../shared/hosts.ts';

/** The first HTTP proxy that the system's settings or its PAC script name for an address. */
export async function systemProxy(url: string): Promise<string | undefined> {
  if (isLoopback(new URL(url).hostname)) return undefined;
  const route = await session.defaultSession.resolveProxy(url);
  const [, kind, address] = /(?:^|;\s*)(DIRECT|PROXY|HTTPS)\s*([^;\s]*)/.exec(route) ?? [];
  return address ? `${kind === 'HTTPS' ? 'https' : 'http'}://${address}` : undefined;
}
