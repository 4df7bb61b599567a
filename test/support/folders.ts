import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** A throwaway workspace holding `files`, with an empty Cadre home and an empty home folder for the user beside it. */
export function makeFolders(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'cadre-test-')));
  const workspace = join(root, 'shop');
  const user = join(root, 'user');
  mkdirSync(workspace);
  mkdirSync(user);
  writeFiles(workspace, files);
  const remove = () => rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  return { root, workspace, user, home: join(root, 'home'), remove };
}

let emptyHome;

function sharedHome() {
  if (!emptyHome) {
    emptyHome = makeFolders();
    process.once('exit', emptyHome.remove);
  }
  return emptyHome.user;
}

/** This process's environment, less all that could point Cadre at a real model, home or proxy, or at the user's agents. */
export function cleanEnv(HOME = sharedHome()) {
  const unwanted =
    /^(OPENAI_|ANTHROPIC_|AZURE_|OLLAMA_|CADRE_|LC_|LANG|XDG_CONFIG_HOME|CODEX_HOME|CLAUDE_CONFIG_DIR)|_(proxy|API_KEY|BASE_URL)$/i;
  const kept = Object.entries(process.env).filter(([name]) => !unwanted.test(name));
  return { ...Object.fromEntries(kept), HOME, CADRE_FIND_SERVERS: '0' };
}
