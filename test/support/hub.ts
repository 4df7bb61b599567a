import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

/**
 * Serves `file` under every name, as Hugging Face does: the hub tells its checksum and redirects to storage.
 * Set `sendsAtMost` to go silent after so many bytes, until `breakOff` is called.
 */
export async function startHub(file, ways = {}) {
  const hub = { file, sha256: createHash('sha256').update(file).digest('hex'), ranges: [], paths: [], ...ways };
  const server = createServer(({ url, headers }, response) => {
    if (url !== '/storage') {
      hub.paths.push(url);
      const record = hub.sha256 && { 'x-linked-etag': `"${hub.sha256}"`, 'x-linked-size': hub.size ?? file.length };
      return response.writeHead(hub.status ?? 302, hub.status ? {} : { location: '/storage', ...record }).end();
    }
    if (hub.page) return response.writeHead(200, { 'content-type': 'text/html' }).end(hub.page);
    hub.ranges.push(headers.range);
    const from = hub.ignoresRange ? 0 : Number(/\d+/.exec(headers.range ?? '')?.[0] ?? 0);
    const rest = hub.file.subarray(from);
    response.writeHead(from > 0 ? 206 : 200, { 'content-length': rest.length, etag: `"${'0'.repeat(64)}"` });
    if (rest.length <= (hub.sendsAtMost ?? Infinity)) return response.end(rest);
    return response.write(rest.subarray(0, hub.sendsAtMost));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const env = { HF_ENDPOINT: `http://127.0.0.1:${server.address().port}/` };
  return Object.assign(hub, {
    env,
    breakOff: () => server.closeAllConnections(),
    close: () => server.close().closeAllConnections(),
  });
}
