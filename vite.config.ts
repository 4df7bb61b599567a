import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import manifest from './package.json' with { type: 'json' };

const fromRoot = (path: string): string => `${import.meta.dirname}/${path}`;

// `dependencies` hold native code or start programs of their own. All the rest is bundled, which starts faster.
const unbundled = ['electron', ...Object.keys(manifest.dependencies)];

export default defineConfig({
  root: fromRoot('renderer'),
  plugins: [react(), tailwindcss()],
  builder: {},
  environments: {
    // First, because it empties dist/.
    node: {
      consumer: 'server',
      resolve: { noExternal: true, external: unbundled },
      build: {
        outDir: fromRoot('dist'),
        emptyOutDir: true,
        // The Node inside Electron.
        target: 'node24',
        rolldownOptions: {
          input: {
            cli: fromRoot('cli/bin.ts'),
            main: fromRoot('electron/main.ts'),
            'desktop-driver': fromRoot('agents/desktop/driver.ts'),
            'markdown-worker': fromRoot('agents/files/markdown-worker.ts'),
            'store-rewriter': fromRoot('agents/store/rewriter.ts'),
            'token-worker': fromRoot('agents/editing/token-worker.ts'),
          },
          // Flat, because agents/paths.ts finds the package's root from its own place.
          output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
        },
      },
    },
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
        rolldownOptions: {
          input: fromRoot('agents/browser/page/main.ts'),
          platform: 'browser',
          output: { format: 'iife', entryFileNames: 'page.js' },
        },
      },
    },
    client: {
      // The largest chunks are grammars for code highlighting, which load on demand.
      build: { outDir: fromRoot('dist/renderer'), emptyOutDir: true, target: 'esnext', chunkSizeWarningLimit: 1500 },
    },
  },
});
