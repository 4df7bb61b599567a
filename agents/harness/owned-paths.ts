import picomatch from 'picomatch';

const stemsOf = (globs: string[]): string[] =>
  globs
    .map((glob) => glob.replace(/^(\.\/)+|\/+$/g, ''))
    .filter(Boolean)
    .map((stem) => (stem === '.' ? '**' : stem));

/** Whether `path`, relative to the workspace, matches one of an agent's `writes` or lies in a folder that does. */
export function owns(globs: string[], path: string): boolean {
  return stemsOf(globs).some((stem) => picomatch.isMatch(path, [stem, `${stem}/**`], { dot: true, nonegate: true }));
}

/** Whether two lists may share a file. It goes by the folders before the first wildcard, so it errs towards yes. */
export function mayOverlap(one: string[], other: string[]): boolean {
  const bases = (globs: string[]): string[] =>
    stemsOf(globs).map((stem) => picomatch.scan(stem).base.replace(/(?<=.)$/, '/'));
  return bases(one).some((a) => bases(other).some((b) => a.startsWith(b) || b.startsWith(a)));
}

/** Whether all that `glob` matches is within `bounds`. It errs towards no. */
export function liesWithin(glob: string, bounds: string[]): boolean {
  return stemsOf([glob]).some((stem) => owns(bounds, `${picomatch.scan(stem).base}/any/file`.replace(/^\//, '')));
}
