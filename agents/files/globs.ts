import picomatch from 'picomatch';

/** As in a .gitignore, a glob with no slash matches at any depth. Round brackets are plain, as in `app/(shop)`. */
export function globMatcher(glob: string): (path: string) => boolean {
  const plain = glob.replace(/^\.\//, '').replace(/(?<![\\?*+@!])\(([^()|]*)\)/g, String.raw`\($1\)`);
  const matches = picomatch(glob.includes('/') ? plain : `**/${plain}`, { dot: true });
  return (path) => matches(path);
}
