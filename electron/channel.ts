/** In a file of its own, so that the preload script bundles nothing else. */
export const CHANNEL = 'cadre';
