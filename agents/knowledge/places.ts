import { join } from 'node:path';
import { CADRE_FOLDER } from '../definitions/home.ts';
import { type Homes, type ScannedPlace, userFolder } from '../definitions/places.ts';
import { resourcePath } from '../paths.ts';
import type { Guide } from './guide.ts';

/** A file or folder that guides are read from. It need not exist. */
export interface GuidePlace extends ScannedPlace {
  /** `list` is OpenCode's configuration, which names files of instructions. */
  kind: Guide['kind'] | 'list';
  source: Guide['source'];
  /** Whose format it is in. */
  tool: string;
}

/** In any folder of a workspace. */
export const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md', 'CLAUDE.local.md'];

const OPENCODE_CONFIGS = 'opencode.json opencode.jsonc';

type Layout = Partial<Record<GuidePlace['kind'], string>>;

/** What is in each tool's own folder. Of two skills or commands with one name, the later tool's wins. */
const LAYOUTS: Record<string, Layout> = {
  agents: { skill: 'skills' },
  codex: { instructions: 'AGENTS.md', skill: 'skills', command: 'prompts' },
  cursor: { rule: 'rules', command: 'commands', skill: 'skills' },
  github: { instructions: 'copilot-instructions.md', rule: 'instructions', command: 'prompts', skill: 'skills' },
  opencode: { instructions: 'AGENTS.md', list: OPENCODE_CONFIGS, command: 'command commands', skill: 'skill skills' },
  qoder: { instructions: 'AGENTS.md', rule: 'rules', command: 'commands', skill: 'skills' },
  claude: { instructions: 'CLAUDE.md', rule: 'rules', command: 'commands', skill: 'skills' },
  soloncode: { instructions: 'AGENTS.md', command: 'commands', skill: 'skills' },
  cadre: { instructions: 'AGENTS.md', rule: 'rules', command: 'commands', skill: 'skills' },
};

const AT_THE_TOP: Layout = { instructions: `${INSTRUCTION_FILES.join(' ')} .cursorrules`, list: OPENCODE_CONFIGS };

const EXTENSIONS: Partial<Record<string, string[]>> = { rule: ['.md', '.mdc'], command: ['.md'], skill: ['skill.md'] };

function placesIn(folder: string, tool: string, source: Guide['source'], layout = LAYOUTS[tool]): GuidePlace[] {
  return (Object.entries(layout ?? {}) as [GuidePlace['kind'], string][]).flatMap(([kind, names]) =>
    names
      .split(' ')
      .map((name) => ({ path: join(folder, name), kind, tool, source, extensions: EXTENSIONS[kind], recursive: true })),
  );
}

function foldersOfUser({ env, home }: Homes): Record<string, string | undefined> {
  const user = userFolder(env);
  if (!user) return { cadre: home };
  return {
    ...Object.fromEntries(Object.keys(LAYOUTS).map((tool) => [tool, join(user, `.${tool}`)])),
    codex: env['CODEX_HOME'] || join(user, '.codex'),
    github: join(user, '.copilot'),
    opencode: join(env['XDG_CONFIG_HOME'] || join(user, '.config'), 'opencode'),
    claude: env['CLAUDE_CONFIG_DIR'] || join(user, '.claude'),
    cadre: home,
  };
}

/** From the most general to the most particular. `exists` spares a look at each place of a tool that is not used. */
export function guidePlaces(homes: Homes, workspace: string, exists: (folder: string) => boolean): GuidePlace[] {
  const ofTool = (folder: string | undefined, tool: string, source: Guide['source']): GuidePlace[] =>
    folder && exists(folder) ? placesIn(folder, tool, source) : [];
  return [
    ...placesIn(resourcePath(), 'cadre', 'builtin', { command: 'commands', skill: 'skills' }),
    ...Object.entries(foldersOfUser(homes)).flatMap(([tool, folder]) => ofTool(folder, tool, 'home')),
    ...placesIn(workspace, 'agents', 'workspace', AT_THE_TOP),
    ...Object.keys(LAYOUTS).flatMap((tool) =>
      ofTool(join(workspace, tool === 'cadre' ? CADRE_FOLDER : `.${tool}`), tool, 'workspace'),
    ),
  ];
}
