import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { ProblemError } from '../../shared/problems.ts';
import { isSecretName } from '../records/secret-patterns.ts';
import type { Host, Server } from './config.ts';
import type { HttpConfig, StdioConfig } from './entries.ts';

const VARIABLE = /\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g;

/** `PWD` and `TOKEN_FILE` only sound like one, and hiding a path would mangle every result. */
const isSecret = (name: string, value: string): boolean =>
  isSecretName(name) && !(isAbsolute(value) && existsSync(value));

/** The entry with its variables filled in. It exists only in memory, and its secrets are hidden from here on. */
export function expandedConfig(server: Server): StdioConfig | HttpConfig {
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
  return {
    ...config,
    command: expand(config.command),
    args: config.args.map(expand),
    env: expandAll(config.env),
    cwd: config.cwd === undefined ? undefined : resolve(workspace, expand(config.cwd)),
  };
}

/** A program gets no secret that its entry does not name, as `docker run -e NAME` does. */
export function inheritedBy({ env, secrets }: Host, { args }: StdioConfig): StdioConfig['env'] {
  return Object.fromEntries(
    Object.entries(secrets.withoutKeys(env)).flatMap(([variable, value]) =>
      value !== undefined && (!isSecret(variable, value) || args.includes(variable)) ? [[variable, value]] : [],
    ),
  );
}
