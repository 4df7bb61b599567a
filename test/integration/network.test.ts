// Model requests behind a company's proxy and certificate authority.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request as forward } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createEngine } from '../../agents/engine.ts';
import { cadre } from '../support/cli.ts';
import { setUp } from '../support/engine.ts';

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return server.address().port;
}

const relayTo = (model) => (incoming, response) =>
  incoming.pipe(
    forward(
      new URL(URL.parse(incoming.url)?.pathname ?? incoming.url, model.url),
      { method: incoming.method },
      (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    ),
  );

test("the host's system proxy carries a request", async () => {
  const { model, env, workspace } = await setUp(() => 'Through.');
  const port = await listen(createServer(relayTo(model)));
  const engine = createEngine({
    env: { ...env, OPENAI_BASE_URL: 'http://models.invalid/v1' },
    interactive: false,
    systemProxy: async () => `http://127.0.0.1:${port}`,
  });
  onTestFinished(() => engine.close());
  expect((await (await engine.start(workspace, { text: 'Hello' })).ended).text).toBe('Through.');
});

test.runIf(process.platform === 'linux')("a certificate is trusted if the system's store has it", async () => {
  const { model, env, workspace, root } = await setUp(() => 'Trusted.');
  const [key, cert] = [join(root, 'key.pem'), join(root, 'cert.pem')];
  const subject = ['-subj', '/CN=models.invalid', '-addext', 'subjectAltName=DNS:models.invalid'];
  const curve = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes'];
  execFileSync('openssl', ['req', '-x509', ...curve, ...subject, '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const secure = await listen(createSecureServer({ key: readFileSync(key), cert: readFileSync(cert) }, relayTo(model)));
  const proxy = createServer().on('connect', (_request, client) => {
    const server = connect(secure, '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    for (const [from, to] of [
      [client, server],
      [server, client],
    ])
      from.on('error', () => to.destroy()).pipe(to);
  });
  const behind = {
    ...env,
    OPENAI_BASE_URL: 'https://models.invalid/v1',
    HTTPS_PROXY: `http://127.0.0.1:${await listen(proxy)}`,
  };
  const ask = (more) => cadre({ workspace, env: behind }, ['run', 'Hello'], more);
  const [refused, trusted] = await Promise.all([ask({}), ask({ SSL_CERT_FILE: cert })]);
  expect([refused.stderr, trusted.stdout]).toEqual([expect.stringContaining('is not trusted'), 'Trusted.\n']);
});
