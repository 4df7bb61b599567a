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

/** Who is asking, for an OpenAI-compatible endpoint. */
export const identityAt = ({ key, owns }: Endpoint): Record<string, string> => ({
  ...(owns.includes('openai') && openAiHeaders()),
  ...(key && { authorization: `Bearer ${key}` }),
});
