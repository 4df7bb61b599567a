import { z } from 'zod';
import type { Problem } from './problems.ts';

export const LONGEST_FACT = 2000;

export const memorySettingsSchema = z.strictObject({
  enabled: z.boolean().default(true),
  /** The most that is put into a new run. */
  recallTokens: z.int().nonnegative().default(400),
});

export interface MemoryEntry {
  id: number;
  /** An episode is what a turn did, and is never edited. */
  kind: 'fact' | 'episode';
  /** It is the user's, for all their projects. */
  personal: boolean;
  text: string;
  /** A newer fact on the same topic supersedes it. */
  topic?: string;
  at: number;
  /** Absent for what the user wrote, and once that run is deleted. */
  runId?: string;
  pinned: boolean;
  superseded: boolean;
  /** Its run had read text from outside. It is not recalled until the user confirms it. */
  unconfirmed: boolean;
  /** The files that it is about and that have changed since. */
  stale: string[];
}

const changeSchema = z.strictObject({
  text: z.string().optional(),
  pinned: z.boolean().optional(),
  personal: z.boolean().optional(),
  /** It holds as of now: it is no longer unconfirmed, stale or superseded. */
  confirmed: z.literal(true).optional(),
});
export type MemoryChange = z.infer<typeof changeSchema>;

const querySchema = z.strictObject({
  /** With none, the pinned and then the latest. */
  text: z.string().optional(),
  layer: z.enum(['facts', 'episodes', 'personal']).optional(),
  limit: z.int().min(1).max(10_000).optional(),
});
export type MemoryQuery = z.infer<typeof querySchema>;

const path = z.string();

export const MEMORY_CALLS = {
  findMemories: z.tuple([path, querySchema]),
  addMemory: z.tuple([
    path,
    z.string(),
    z.strictObject({ personal: z.boolean().optional(), topic: z.string().optional() }),
  ]),
  changeMemory: z.tuple([path, z.int(), changeSchema]),
  forgetMemory: z.tuple([path, z.int()]),
};

export interface FoundMemories {
  entries: MemoryEntry[];
  /** Why the search went by words alone, although an embedding model is set. */
  problem?: Problem;
}

/** Each call sees one project's memory and the personal layer, and nothing else. */
export interface MemoryApi {
  findMemories(workspace: string, query: MemoryQuery): Promise<FoundMemories>;
  addMemory(workspace: string, text: string, options: { personal?: boolean; topic?: string }): Promise<MemoryEntry>;
  changeMemory(workspace: string, id: number, change: MemoryChange): Promise<void>;
  forgetMemory(workspace: string, id: number): Promise<void>;
  memoryAsMarkdown(workspace: string): Promise<string>;
}
