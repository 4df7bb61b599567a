import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { request } from 'node:http';
import { BlockList, isIP, isIPv6, type Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { isLoopback } from '../../../../shared/hosts.ts';
import { Blocked, type Connection, type Destination } from './proxy.ts';
import { connectTo } from './sockets.ts';

const WEB_PORTS = new Set([80, 443]);

export const withoutBrackets = (host: string): string => host.replace(/^\[|\]$/g, '');

function isWithin(address: string, ranges: string[]): boolean {
  const familyOf = (text: string): 'ipv4' | 'ipv6' => (isIPv6(text) ? 'ipv6' : 'ipv4');
  const list = new BlockList();
  for (const [start = '', bits] of ranges.map((range) => range.split('/'))) {
    const most = isIPv6(start) ? 128 : 32;
    if (isIP(start))
      list.addSubnet(start, Math.min(Math.abs(Number.parseInt(bits ?? '')) || most, most), familyOf(start));
  }
  return isIP(address) !== 0 && list.check(address, familyOf(address));
}

const OWN_ADDRESSES = ['127.0.0.0/8', '0.0.0.0/8', '::1', '::'];
// Where a cloud machine hands out its credentials.
const LINK_LOCAL = ['169.254.0.0/16', 'fe80::/10'];

export const isThisMachine = (host: string): boolean =>
  isLoopback(host) || isWithin(withoutBrackets(host), OWN_ADDRESSES);

function isExempt({ host, port }: Destination, list: string): boolean {
  const entries = list.toLowerCase().split(/[\s,]+/);
  const matches = (entry: string): boolean =>
    [host, `${host}:${port}`].some((name) => `.${name}`.endsWith(`.${entry.replace(/^\*?\./, '')}`));
  return entries.some((entry) => entry === '*' || matches(entry)) || isWithin(withoutBrackets(host), entries);
}

const proxyUrl = (named: string): URL | null => URL.parse(named.includes('://') ? named : `http://${named}`);

/** The ports at which the user has a proxy on this machine. */
export function ownProxyPorts(env: NodeJS.ProcessEnv): number[] {
  const urls = Object.entries(env).map(([name, value]) => /^(https?|all)_proxy$/i.test(name) && proxyUrl(value ?? ''));
  return [
    ...new Set(urls.flatMap((url) => (url && url.port && isThisMachine(url.hostname) ? [Number(url.port)] : []))),
  ];
}

/** The user's own proxy for a destination, if they have one. */
function proxyFor(destination: Destination, env: NodeJS.ProcessEnv): URL | undefined {
  const variable = (name: string): string => env[name] || env[name.toUpperCase()] || '';
  const secure = destination.tunnel && destination.port !== 80;
  const named = variable(secure ? 'https_proxy' : 'http_proxy') || variable('all_proxy');
  if (!named || isExempt(destination, variable('no_proxy'))) return undefined;
  const url = proxyUrl(named);
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw new Error("The user's proxy is not an HTTP or HTTPS proxy, which is all that Cadre can use.");
}

async function throughProxy(proxy: URL, { host, port, tunnel }: Destination): Promise<Connection> {
  const secure = proxy.protocol === 'https:';
  const proxyHost = withoutBrackets(proxy.hostname);
  const plain = await connectTo({ host: proxyHost, port: Number(proxy.port || (secure ? 443 : 80)) });
  const socket = secure ? await encrypted(plain, proxyHost) : plain;
  const credentials = Buffer.from(unescape(`${proxy.username}:${proxy.password}`)).toString('base64');
  const proxyHeaders = proxy.username ? ['Proxy-Authorization', `Basic ${credentials}`] : [];
  if (!tunnel) return { socket, proxyHeaders };

  const path = `${host}:${port}`;
  const headers = ['Host', path, ...proxyHeaders];
  const asking = request({ createConnection: () => socket, method: 'CONNECT', path, headers }).end();
  const [{ statusCode }, , head] = await once(asking, 'connect');
  if (statusCode !== 200) {
    socket.destroy();
    throw new Error(`The user's proxy answered ${statusCode} for ${path}.`);
  }
  socket.unshift(head);
  return { socket };
}

export async function encrypted(socket: Socket, host: string): Promise<Socket> {
  const { connect } = await import('node:tls');
  const secure = connect({ socket, host, servername: isIP(host) ? undefined : host });
  await once(secure, 'secureConnect');
  return secure.on('error', () => {});
}

/** Connects to a host on the network, by way of the user's proxy if they have one. */
export async function dialOutside(destination: Destination, env: NodeJS.ProcessEnv): Promise<Connection> {
  const proxy = proxyFor(destination, env);
  if (proxy) return throughProxy(proxy, destination);
  return { socket: await connectTo({ host: withoutBrackets(destination.host), port: destination.port }) };
}

/** The same, for a command: whatever address a name has, it must not lead back to this machine. */
export async function dialGuarded(destination: Destination, env: NodeJS.ProcessEnv): Promise<Connection> {
  const { port } = destination;
  const host = withoutBrackets(destination.host);
  const proxy = proxyFor(destination, env);
  // People use a proxy because their resolver knows no outside names, or answers 127.0.0.1 for those it censors.
  if (proxy && WEB_PORTS.has(port)) return throughProxy(proxy, destination);
  const addresses = await lookup(host, { all: true }).catch((error: unknown) => (proxy ? [] : Promise.reject(error)));
  const forbidden = isIP(host) ? OWN_ADDRESSES : [...OWN_ADDRESSES, ...LINK_LOCAL];
  if (addresses.some(({ address }) => isWithin(address, forbidden)))
    throw new Blocked(`The sandbox blocked ${host}: it leads to the user's own machine. Ask with \`ports\`.`);
  if (proxy) return throughProxy(proxy, destination);
  // The addresses that were checked are the ones used: a second look-up could give others.
  const socket = await connectTo({
    host,
    port,
    autoSelectFamily: true,
    lookup: (_name, _options, found) => process.nextTick(found, null, addresses),
  });
  return { socket };
}
