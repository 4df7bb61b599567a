import { readFileSync } from 'node:fs';
import { resourcePath } from './paths.ts';

const templates = new Map<string, string>();

/** The text of `resources/NAME.md`, with each `{{variable}}` filled in. An unknown variable is an error. */
export function prompt(name: string, variables: Record<string, string | number> = {}): string {
  let template = templates.get(name);
  if (template === undefined) {
    template = readFileSync(resourcePath(`${name}.md`), 'utf8').trim();
    templates.set(name, template);
  }
  return template.replace(/\{\{(\w+)\}\}/g, (_, variable: string) => {
    const value = variables[variable];
    if (value === undefined) throw new Error(`The prompt ${name} needs a value for ${variable}.`);
    return String(value);
  });
}

export const paragraphs = (texts: (string | undefined)[]): string => texts.filter(Boolean).join('\n\n');
