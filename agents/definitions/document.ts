import { extname } from 'node:path';
import type { AgentOrigin } from '../../shared/agent.ts';
import { type Problem, problemOf } from '../../shared/problems.ts';
import { readDefinitionFile } from './definition-file.ts';
import type { AgentPlace } from './places.ts';
import { readFrontMatter } from './syntax/front-matter.ts';
import { type Parsed, START } from './syntax/parsed.ts';
import { readYaml } from './syntax/yaml.ts';

/** A file of agents or of another tool's configuration, parsed and not yet understood. */
export interface Document extends Parsed {
  file: string;
  place: AgentPlace;
  text: string;
  /** Why it has no data. */
  problem?: Problem;
}

async function parse(file: string, text: string): Promise<Parsed> {
  const extension = extname(file).toLowerCase();
  if (extension === '.toml') return (await import('./syntax/toml.ts')).readToml(file, text);
  if (extension.startsWith('.json')) return (await import('./syntax/jsonc.ts')).readJsonc(file, text);
  return /\.ya?ml/.test(extension) ? readYaml(file, text.split(/\r\n?|\n/), START) : readFrontMatter(file, text);
}

/** From the disk, unless `given` says what the file holds. It never throws. */
export async function openDocument(place: AgentPlace, file: string, given?: string): Promise<Document> {
  let text = given;
  let problem: Problem = { code: 'fileUnreadable', params: { file, detail: 'ENOENT' } };
  try {
    text ??= await readDefinitionFile(file);
    if (text !== undefined) return { file, place, text, ...(await parse(file, text)) };
  } catch (error) {
    problem = problemOf(error);
  }
  return { file, place, text: text ?? '', data: {}, locate: () => START, problem };
}

export const originOf = ({ file, place: { source, format } }: Document): AgentOrigin =>
  format === 'cadre' ? { file, source } : { file, source, format };
