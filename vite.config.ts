import { basename } from 'node:path';
import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig, type EnvironmentOptions, type Plugin } from 'vite';
import manifest from './package.json' with { type: 'json' };

const fromRoot = (path: string): string => `${import.meta.dirname}/${path}`;

// `dependencies` hold native code or start programs of their own. All the rest is bundled, which starts faster.
const unbundled = ['electron', ...Object.keys(manifest.dependencies)];

/** What is bundled keeps its licences. */
const noticesOf = (bundle: string): { fileName: string } => ({ fileName: `licences-${bundle}.md` });

/** Importing a module of Node's reads all its exports, and so loads what they stand for: for `node:http`, all of `fetch`. */
const lazyBuiltins: Plugin = {
  name: 'lazy-builtins',
  enforce: 'pre',
  applyToEnvironment: ({ name }) => name === 'node',
  resolveId: (id) => (/^node:(http|util|crypto|fs)$/.test(id) ? `\0builtin-${id.slice(5)}.cjs` : undefined),
  load(id) {
    const name = /^\0builtin-(\w+)/.exec(id)?.[1];
    return name && `module.exports = process.getBuiltinModule('${name}');`;
  },
};

function forNode(input: Record<string, string>, starters: string[] = []): EnvironmentOptions {
  const groups = starters.map((path) => ({
    name: basename(path, '.ts'),
    test: (id: string) => id.endsWith(`/${path}`),
  }));
  return {
    consumer: 'server',
    resolve: { noExternal: true, external: unbundled },
    build: {
      outDir: fromRoot('dist'),
      emptyOutDir: 'cli' in input,
      license: noticesOf(Object.keys(input)[0] ?? ''),
      // The Node inside Electron.
      target: 'node24',
      rolldownOptions: {
        input,
        output: {
          // Flat, because agents/paths.ts finds the package's root from its own place.
          entryFileNames: '[name].js',
          chunkFileNames: '[name]-[hash].js',
          codeSplitting: { groups },
          // V8 keeps a script's text in memory. Names stay, for stack traces and profiles.
          minify: { compress: false, mangle: false, codegen: { removeWhitespace: true } },
          comments: { legal: true, annotation: false, jsdoc: false },
        },
      },
    },
  };
}

export default defineConfig({
  root: fromRoot('renderer'),
  plugins: [react(), tailwindcss(), lazyBuiltins],
  builder: {},
  environments: {
    // First, because it empties dist/.
    node: forNode(
      { cli: fromRoot('cli/bin.ts'), main: fromRoot('electron/entry.ts') },
      // Each takes in all that it imports. Split by use, a start would load 150 files, and finding them takes longest.
      // The first three are what the window needs before the engine is loaded.
      ['agents/definitions/home.ts', 'agents/paths.ts', 'shared/links.ts', 'agents/engine.ts', 'cli/program.ts'],
    ),
    // Apart, so that none of them loads the engine.
    children: forNode({
      'desktop-driver': fromRoot('agents/desktop/driver.ts'),
      'embedded-model': fromRoot('agents/models/embedded/child/main.ts'),
      'markdown-worker': fromRoot('agents/files/markdown-worker.ts'),
      'store-rewriter': fromRoot('agents/store/rewriter.ts'),
      'token-worker': fromRoot('agents/editing/token-worker.ts'),
    }),
    // A sandboxed preload must be one CommonJS file.
    preload: {
      consumer: 'server',
      resolve: { noExternal: true, external: ['electron'] },
      build: {
        outDir: fromRoot('dist'),
        emptyOutDir: false,
        rolldownOptions: {
          input: fromRoot('electron/preload.ts'),
          output: { format: 'cjs', entryFileNames: 'preload.cjs' },
        },
      },
    },
    // Runs in every frame of an agent's browser.
    page: {
      consumer: 'server',
      resolve: { noExternal: true },
      build: {
        outDir: fromRoot('dist'),
        emptyOutDir: false,
        minify: true,
        license: noticesOf('page'),
        rolldownOptions: {
          input: fromRoot('agents/browser/page/main.ts'),
          platform: 'browser',
          output: { format: 'iife', entryFileNames: 'page.js' },
        },
      },
    },
    client: {
      // The largest chunks are grammars for code highlighting, which load on demand.
      build: {
        outDir: fromRoot('dist/renderer'),
        emptyOutDir: true,
        target: 'esnext',
        license: noticesOf('window'),
        chunkSizeWarningLimit: 1500,
        // Each file is a round trip to the main process.
        rolldownOptions: { output: { codeSplitting: { groups: [{ name: 'start', tags: ['$initial'] }] } } },
      },
    },
  },
});
