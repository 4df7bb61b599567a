import { z } from 'zod';
import type { Problem } from '../problems.ts';
import { type TestEntry, testFileSchema, type TestResult } from './tests.ts';

export interface Profile {
  name: string;
  inUse: boolean;
  /** Holds its tests and baselines and, while it is not in use, its settings, agents and teams. */
  folder: string;
  agents: number;
  teams: number;
  tests: number;
  /** Folders of files that stood in the way of a switch. */
  setAside: string[];
}

/** A side is absent where there is no such file. */
export interface FileDifference {
  path: string;
  before?: string;
  after?: string;
}

export const VERSION_ACTIONS = ['create', 'edit', 'delete', 'rename', 'rollBack'] as const;

/** Some files as they were before a change. */
export interface Version {
  id: number;
  at: number;
  action: (typeof VERSION_ACTIONS)[number];
  /** Absent when only a workspace's files changed. */
  profile?: string;
  /** Those of a profile are relative to the home. */
  paths: string[];
}

const name = z.string();
const id = z.int();
const newTestSchema = z.object({ ...testFileSchema.partial().shape, name, fromRun: z.string().optional() });
/** What it leaves out is taken from the chat `fromRun`. */
export type NewTest = z.infer<typeof newTestSchema>;

export const PROFILE_CALLS = {
  listProfiles: z.tuple([]),
  createProfile: z.tuple([name, z.strictObject({ from: name.optional(), empty: z.boolean().optional() })]),
  switchProfile: z.tuple([name]),
  renameProfile: z.tuple([name, name]),
  removeProfile: z.tuple([name]),
  compareProfiles: z.tuple([name, name]),
  setSingleAgent: z.tuple([z.boolean()]),
  listVersions: z.tuple([]),
  compareVersion: z.tuple([id]),
  rollBack: z.tuple([id, z.strictObject({ overwrite: z.boolean() })]),
  listProfileTests: z.tuple([name]),
  draftProfileTest: z.tuple([z.string()]),
  addProfileTest: z.tuple([name.optional(), newTestSchema]),
  removeProfileTest: z.tuple([name.optional(), name]),
  runProfileTest: z.tuple([name, name, z.strictObject({ update: z.boolean() })]),
  stopProfileTests: z.tuple([]),
};

/** Where a profile may be left out, it is the one in use. */
export interface ProfileApi {
  /** Never empty: until another is made, the home's files are the profile `default`. */
  listProfiles(): Promise<Profile[]>;
  createProfile(name: string, source: { from?: string; empty?: boolean }): Promise<void>;
  switchProfile(name: string): Promise<void>;
  renameProfile(name: string, to: string): Promise<void>;
  /** Resolves to where its files were put. */
  removeProfile(name: string): Promise<string>;
  compareProfiles(one: string, other: string): Promise<FileDifference[]>;
  setSingleAgent(isOn: boolean): Promise<void>;

  /** Latest first. */
  listVersions(): Promise<Version[]>;
  /** From that version to today. */
  compareVersion(id: number): Promise<FileDifference[]>;
  /** Without `overwrite`, it is refused if one of the files has since been changed outside Cadre. */
  rollBack(id: number, choice: { overwrite: boolean }): Promise<void>;

  listProfileTests(profile: string): Promise<TestEntry[]>;
  /** What a chat was first asked, and how. */
  draftProfileTest(runId: string): Promise<Omit<NewTest, 'name'>>;
  /** Resolves to its file. */
  addProfileTest(profile: string | undefined, test: NewTest): Promise<string>;
  removeProfileTest(profile: string | undefined, test: string): Promise<void>;
  /** `logFile` is where to put this run's events. */
  runProfileTest(profile: string, test: string, options: { update: boolean; logFile?: string }): Promise<TestResult>;
  stopProfileTests(): Promise<void>;
}

export const isHandEdit = ({ code }: Problem): boolean => code === 'versionEditedSince';
