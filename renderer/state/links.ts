import { isLoopback } from '../../shared/hosts.ts';
import { useChat } from './chat.ts';
import { call } from './main-process.ts';

/** Opens a link in the system's browser. A server in the chat's sandbox has its port forwarded first. */
export async function openLink(link: string): Promise<URL> {
  const url = new URL(link);
  const { runId } = useChat.getState();
  if (runId && url.port && isLoopback(url.hostname))
    url.port = String(await call('forwardPort', runId, Number(url.port)));
  window.open(url, '_blank', 'noreferrer');
  return url;
}
