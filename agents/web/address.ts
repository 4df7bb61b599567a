import type { Access } from '../../shared/requests.ts';
import { parseAddress } from '../browser/address.ts';
import { type Caller, ToolError } from '../harness/tool.ts';

export function addressToFetch(written: string, caller: Caller): URL {
  const url = parseAddress(written, caller);
  if (!url || url.protocol === 'file:')
    throw new ToolError(`${JSON.stringify(written)} is not a web address.`, 'Give an http(s) URL.', 'invalid');
  if (url.username || url.password)
    throw new ToolError('The address holds a name or a password.', 'Give it without them.', 'invalid');
  url.hash = '';
  return url;
}

export function accessToFetch({ protocol, hostname, port, pathname, search }: URL): Access {
  const host = hostname.replace(/\.$/, '');
  return { kind: 'fetch', host, url: `${protocol}//${host}${port && `:${port}`}${pathname}${search}` };
}
