import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { ProblemError } from '../../shared/problems.ts';
import { serversFolder } from '../definitions/home.ts';
import { isSecretName } from '../records/secret-patterns.ts';
import type { Server } from './config.ts';
import type { HttpConfig, StdioConfig } from './entries.ts';

const VARIABLE = /\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g;

/** `PWD` and `TOKEN_FILE` only sound like one, and hiding a path would mangle every result. */
const isSecret = (name: string, value: string): boolean =>
  isSecretName(name) && !(isAbsolute(value) && existsSync(value));

/** What the server is really started with. It exists only in memory, and its secrets are hidden from here on. */
export function expandedConfig(server: Server): Required<StdioConfig> | HttpConfig {
  const { name, file, config, problem, workspace, host } = server;
  if (!config) throw new ProblemError(problem?.code ?? 'unexpected', problem?.params);
  const withoutKeys = host.secrets.withoutKeys(host.env);
  const values: NodeJS.ProcessEnv = {
    ...host.env,
    workspaceFolder: workspace,
    CLAUDE_PROJECT_DIR: workspace,
    PWD: workspace,
  };

  const expand = (text: string): string =>
    text.replace(VARIABLE, (_, variable: string, fallback?: string) => {
      // The entry that the user trusted names a variable, and need not show that it holds their key.
      if (server.source === 'workspace' && host.env[variable] && !(variable in withoutKeys))
        throw new ProblemError('mcpKeyWithheld', { name, variable, file });
      const value = values[variable] || (fallback ?? values[variable]);
      if (typeof value !== 'string') throw new ProblemError('mcpVariableMissing', { name, variable, file });
      if (isSecret(variable, value)) host.secrets.hide(value);
      return value;
    });
  const expandAll = (map: Record<string, string>): Record<string, string> =>
    Object.fromEntries(
      Object.entries(map).map(([key, text]) => {
        const value = expand(text);
        if (isSecret(key, value)) host.secrets.hide(value.replace(/^(Bearer|Basic|Token) +/i, ''));
        return [key, value];
      }),
    );

  if ('url' in config) {
    const url = URL.parse(expand(config.url));
    if (!url || !/^https?:$/.test(url.protocol) || url.username) throw new ProblemError('mcpBadUrl', { name, file });
    const { clientId, clientSecret, callbackPort } = config.oauth ?? {};
    const oauth = {
      callbackPort,
      clientId: clientId && expand(clientId),
      clientSecret: clientSecret && expand(clientSecret),
    };
    return { ...config, url: url.href, headers: expandAll(config.headers), oauth };
  }
  // It gets no secret that its entry does not name, as `docker run -e NAME` does.
  const inherited = Object.entries(withoutKeys).flatMap(([variable, value]) =>
    value !== undefined && (!isSecret(variable, value) || config.args.includes(variable)) ? [[variable, value]] : [],
  );
  // `npx`, `python -m` and the like run what they find where they start, and nobody has vouched for the workspace.
  const isApart = server.source === 'home' && config.cwd === undefined;
  const cwd = isApart ? serversFolder(host.home) : resolve(workspace, expand(config.cwd ?? '.'));
  return {
    command: expand(config.command),
    args: config.args.map((word) => (isApart && /^\.\/?$/.test(word) ? workspace : expand(word))),
    env: { ...Object.fromEntries(inherited), PWD: cwd, ...expandAll(config.env) },
    cwd,
  };
}
