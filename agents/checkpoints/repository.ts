import { hash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isInside, shortPath } from '../files/real-path.ts';
import type { Run } from '../orchestrator/run.ts';
import { findGit, type GitCall, runGit } from './git.ts';

const IS_WINDOWS = process.platform === 'win32';

export const GIT_CONFIG = `[core]
	repositoryformatversion = 0
	filemode = ${!IS_WINDOWS}
	symlinks = ${!IS_WINDOWS}
	protectNTFS = ${IS_WINDOWS}
	longpaths = true
	autocrlf = false
	compression = 1
[gc]
	auto = 0
`;

// These outrank every .gitattributes, so bytes go in and out as they are and no filter is run.
export const GIT_ATTRIBUTES = '* -text -eol -filter -ident -working-tree-encoding !diff !merge\n';

// The user's own global ignore list is not read, and this is where these are often named.
const ALWAYS_IGNORED = ['node_modules/', '.venv/', '__pycache__/'];

type Options = Partial<Pick<GitCall, 'input' | 'signal' | 'mayFail'>> & { folder?: string; index?: string };

export async function writeAll(folder: string, files: Record<string, string>): Promise<void> {
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text);
  }
}

/**
 * Cadre's own git directory for a workspace, as one run uses it. Runs share only its objects, which never change, and
 * an index that is replaced whole. So there is no lock to wait for, and none that a killed process could leave.
 */
export class Repository {
  readonly run: Run;
  readonly path: string;
  /** Holds this run's temporary files. */
  readonly own: string;
  #program?: string;

  constructor(run: Run) {
    this.run = run;
    const key = hash('sha256', run.workspace).slice(0, 16);
    this.path = join(run.services.home, 'checkpoints', key);
    this.own = join(this.path, 'runs', run.id);
  }

  /** Cadre's home as a path of the workspace, if it lies within. */
  get homeWithin(): string | undefined {
    const { workspace, services } = this.run;
    return isInside(workspace, services.home) ? shortPath(workspace, services.home) : undefined;
  }

  async create(): Promise<void> {
    if (!existsSync(this.path)) {
      const draft = `${this.path}-${randomUUID()}`;
      const home = this.homeWithin?.replace(/[^\w/]/gu, '\\$&');
      // Only the user may look: checkpoints hold files such as .env.
      await mkdir(join(draft, 'objects'), { recursive: true, mode: 0o700 });
      await mkdir(join(draft, 'refs'));
      await writeAll(draft, {
        HEAD: 'ref: refs/heads/none\n',
        config: GIT_CONFIG,
        'info/attributes': GIT_ATTRIBUTES,
        'info/exclude': [...ALWAYS_IGNORED, home ? `/${home}/\n` : ''].join('\n'),
      });
      // This fails when another process got there first, which is as good.
      await rename(draft, this.path).catch(() => rm(draft, { recursive: true }));
    }
    await mkdir(this.own, { recursive: true });
  }

  temporaryPath(): string {
    return join(this.own, randomUUID());
  }

  /** `folder` is the work tree. Git sees nothing of the user's environment, so none of their settings or hooks. */
  async attempt(args: string[], { folder, index, ...call }: Options = {}): Promise<{ ok: boolean; out: Buffer }> {
    const { env } = this.run.services;
    this.#program ??= findGit(env, this.run.workspace);
    return runGit(this.#program, args, {
      mayFail: true,
      ...call,
      cwd: folder ?? this.path,
      env: {
        SystemRoot: env['SystemRoot'],
        // Without this, glibc gives zlib's buffers back after each file, which doubles the time of a first checkpoint.
        MALLOC_TRIM_THRESHOLD_: '16000000',
        GIT_CONFIG_NOSYSTEM: '1',
        GIT_ATTR_NOSYSTEM: '1',
        GIT_DIR: this.path,
        GIT_WORK_TREE: folder,
        GIT_INDEX_FILE: index,
      },
    });
  }

  async git(args: string[], options?: Options): Promise<Buffer> {
    return (await this.attempt(args, { ...options, mayFail: false })).out;
  }

  /** For a command that prints one object's id. */
  async id(args: string[], options?: Options): Promise<string> {
    return (await this.git(args, options)).toString().trim();
  }

  /** A tree of these `MODE TYPE ID` entries, each named by its position. */
  treeOf(entries: (string | undefined)[]): Promise<string> {
    const input = entries.map((entry, index) => (entry ? `${entry}\t${index}\n` : '')).join('');
    return this.id(['mktree', '--missing'], { input });
  }
}
