// The language servers that Cadre knows. Another is one more entry here, or in the setting `lsp.servers`.
import { extname } from 'node:path';
import type { LspSettings } from '../../shared/language-servers.ts';

export interface ServerKind {
  name: string;
  language: string;
  /** The protocol's name for the language of each extension. */
  languageIds: Record<string, string>;
  /** One of these marks a project's root, and shows that the server is wanted. */
  projectFiles: string[];
  /** These only mark a root, where there is no project file. */
  rootFiles?: string[];
  /** The first whose program is found. */
  commands: string[][];
  /** Named by the user, so nothing else is tried. */
  isChosen?: true;
  install: string;
  /** What its diagnostics leave out, for the model. */
  caveat?: string;
  options?: Record<string, unknown>;
}

const all = (extensions: string, languageId: string): Record<string, string> =>
  Object.fromEntries(extensions.split(' ').map((extension) => [extension, languageId]));

const KNOWN: ServerKind[] = [
  {
    name: 'typescript',
    language: 'TypeScript, JavaScript',
    languageIds: {
      ...all('.ts .mts .cts', 'typescript'),
      ...all('.js .mjs .cjs', 'javascript'),
      '.tsx': 'typescriptreact',
      '.jsx': 'javascriptreact',
    },
    projectFiles: ['tsconfig.json', 'jsconfig.json'],
    rootFiles: ['package.json'],
    commands: [['typescript-language-server', '--stdio']],
    install: '',
    // Each server's own spelling. Otherwise it runs npm to fetch types.
    options: { disableAutomaticTypingAcquisition: true, disableAutomaticTypeAcquisition: true },
  },
  {
    name: 'pyright',
    language: 'Python',
    languageIds: all('.py .pyi', 'python'),
    projectFiles: ['pyrightconfig.json', 'pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'Pipfile'],
    commands: [
      ['pyright-langserver', '--stdio'],
      ['basedpyright-langserver', '--stdio'],
    ],
    install: 'npm install -g pyright',
  },
  {
    name: 'gopls',
    language: 'Go',
    languageIds: { '.go': 'go' },
    projectFiles: ['go.work', 'go.mod'],
    commands: [['gopls']],
    install: 'go install golang.org/x/tools/gopls@latest',
    // By default it checks other packages only a second after a change.
    options: { diagnosticsDelay: '0s', symbolScope: 'workspace' },
  },
  {
    name: 'clangd',
    language: 'C, C++',
    languageIds: { ...all('.c .h', 'c'), ...all('.cc .cpp .cxx .hh .hpp .hxx', 'cpp') },
    projectFiles: ['compile_commands.json', 'compile_flags.txt', '.clangd', 'CMakeLists.txt', 'meson.build'],
    // Without the last, it reads a header from disk even while it is given another text for it.
    commands: [['clangd', '--background-index', '--log=error', '--use-dirty-headers']],
    install:
      process.platform === 'linux'
        ? 'sudo apt install clangd'
        : process.platform === 'darwin'
          ? 'brew install llvm'
          : 'winget install LLVM.clangd',
  },
  {
    name: 'rust-analyzer',
    language: 'Rust',
    languageIds: { '.rs': 'rust' },
    projectFiles: ['Cargo.toml'],
    commands: [['rust-analyzer']],
    install: 'rustup component add rust-analyzer',
    caveat: 'Only cargo check finds all errors, such as those of borrowing.',
    options: {
      // `cargo check` sees only the disk, so its errors could not be told from those before an edit.
      checkOnSave: false,
      // Among these is a name that is not defined.
      diagnostics: { experimental: { enable: true } },
      workspace: { symbol: { search: { kind: 'all_symbols' } } },
    },
  },
  {
    name: 'jdtls',
    language: 'Java',
    languageIds: { '.java': 'java' },
    projectFiles: ['pom.xml', 'settings.gradle', 'settings.gradle.kts', 'build.gradle', 'build.gradle.kts'],
    commands: [['jdtls']],
    install: process.platform === 'darwin' ? 'brew install jdtls' : 'conda install -c conda-forge jdtls',
    options: {
      settings: {
        java: {
          autobuild: { enabled: false },
          import: { maven: { offline: { enabled: true } }, gradle: { offline: { enabled: true } } },
          symbols: { includeSourceMethodDeclarations: true },
        },
      },
    },
  },
];

const kindsBySettings = new WeakMap<LspSettings, ServerKind[]>();

/** The user's own come first, so that they win an extension. */
export function serverKinds(settings: LspSettings): ServerKind[] {
  let kinds = kindsBySettings.get(settings);
  if (!kinds) {
    const chosen = Object.entries(settings.servers).flatMap(([name, entry]): ServerKind[] => {
      if (!entry) return [];
      const known = KNOWN.find((kind) => kind.name === name);
      const extensions = entry.extensions?.map((extension) => extension.replace(/^\*?\.?/, '.').toLowerCase());
      const languageIds = extensions
        ? Object.fromEntries(extensions.map((extension) => [extension, known?.languageIds[extension] ?? name]))
        : (known?.languageIds ?? {});
      const { projectFiles = known?.projectFiles ?? [], options = known?.options, command } = entry;
      return [
        {
          language: name,
          ...known,
          name,
          languageIds,
          projectFiles,
          options,
          commands: [command],
          install: command[0] ?? '',
          isChosen: true,
        },
      ];
    });
    kinds = settings.enabled ? [...chosen, ...KNOWN.filter(({ name }) => !Object.hasOwn(settings.servers, name))] : [];
    kindsBySettings.set(settings, kinds);
  }
  return kinds;
}

export const languageIdOf = ({ languageIds }: ServerKind, path: string): string | undefined =>
  languageIds[extname(path).toLowerCase()];

export const kindFor = (settings: LspSettings, path: string): ServerKind | undefined =>
  serverKinds(settings).find((kind) => languageIdOf(kind, path));
