import { validateHeaderName, validateHeaderValue } from 'node:http';
import { ProblemError } from '../../shared/problems.ts';
import type { Endpoint } from './endpoint.ts';

/** One `Name: value` a line. The providers' packages read these from the process's own environment. */
export function headersIn(variable: string): Record<string, string> {
  const lines = (process.env[variable] ?? '').matchAll(/^([^:\n]+):(.*)/gm);
  return Object.fromEntries([...lines].map(([, name = '', value = '']) => [name.trim().toLowerCase(), value.trim()]));
}

export function openAiHeaders(): Record<string, string> {
  const [organization, project] = ['OPENAI_ORG_ID', 'OPENAI_PROJECT_ID'].map((name) => process.env[name]?.trim());
  return {
    ...(organization && { 'openai-organization': organization }),
    ...(project && { 'openai-project': project }),
    ...headersIn('OPENAI_CUSTOM_HEADERS'),
  };
}

/** The problem gives only the name, since a value may be a secret. */
export function checked(headers: Record<string, string>): Record<string, string> {
  for (const [name, value] of Object.entries(headers)) {
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      throw new ProblemError('badHeader', { name });
    }
  }
  return headers;
}

/** Who is asking, for an OpenAI-compatible endpoint. */
export const identityAt = ({ key, owns }: Endpoint): Record<string, string> => ({
  ...(owns.includes('openai') && checked(openAiHeaders())),
  ...(key && { authorization: `Bearer ${key}` }),
});
