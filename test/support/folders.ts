import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** A throwaway workspace holding `files`, and an empty Cadre home beside it. */
export function makeFolders(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'cadre-test-')));
  const workspace = join(root, 'shop');
  mkdirSync(workspace);
  writeFiles(workspace, files);
  const remove = () => rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  return { root, workspace, home: join(root, 'home'), remove };
}

/** This process's environment, less all that could point Cadre at a real model, home or proxy. */
export const cleanEnv = () =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(OPENAI_|CADRE_|LC_|LANG)|_proxy$/i.test(name)));
