import { z } from 'zod';
import en from '../resources/locales/en/context.json' with { type: 'json' };
import zh from '../resources/locales/zh-CN/context.json' with { type: 'json' };
import type { AgentDefinition } from './agent.ts';
import type { Finding } from './findings.ts';
import type { Language } from './settings.ts';

/** `instructions` are `AGENTS.md` and its equivalents. */
export const GUIDE_KINDS = ['instructions', 'rule', 'skill', 'command'] as const;

/** A file that tells agents how to work, as people are shown it. */
export interface GuideEntry {
  kind: (typeof GUIDE_KINDS)[number];
  /** What follows the slash. For instructions, the file's path. */
  name: string;
  description: string;
  file: string;
  source: AgentDefinition['source'];
  /** When it loads: at the start, as `globs` are touched, by the model's choice, or by hand. */
  apply: 'always' | 'globs' | 'model' | 'manual';
  globs?: string[];
  /** Whether `/name` loads it. */
  forUser: boolean;
  argumentHint?: string;
  /** The file that is used instead. */
  overriddenBy?: string;
}

export interface GuideList {
  guides: GuideEntry[];
  findings: Finding[];
}

export const LAYERS = [
  'system',
  'tools',
  'instructions',
  'rules',
  'skills',
  'agents',
  'memory',
  'conversation',
] as const;
export type Layer = (typeof LAYERS)[number];

export interface KnowledgeApi {
  /** With `nested`, the workspace's folders are searched for instructions too. */
  listGuides(workspace: string, nested: boolean): Promise<GuideList>;
  /** The tokens of each layer in a chat's next request or, with no `runId`, in a new chat's first. */
  measureContext(workspace: string, runId?: string): Promise<Record<Layer, number>>;
  /** How many tokens the main model takes, if the settings or its provider's list say. */
  contextWindow(workspace: string, model?: string): Promise<number | undefined>;
}

export const KNOWLEDGE_CALLS = {
  listGuides: z.tuple([z.string(), z.boolean()]),
  measureContext: z.tuple([z.string(), z.string().optional()]),
  contextWindow: z.tuple([z.string(), z.string().optional()]),
};

/** The model is given a few words on a built-in one, and people a sentence in their language. */
export function aboutGuide({ name, description, source }: GuideEntry, language: Language): string {
  const sentences: Record<string, string> = (language === 'zh-CN' ? zh : en).builtin;
  return (source === 'builtin' && sentences[name]) || description;
}
