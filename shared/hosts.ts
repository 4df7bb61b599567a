/** Whether a URL's `hostname` is this machine's loopback. The LAN and link-local addresses are not. */
export function isLoopback(hostname: string): boolean {
  return /^((.+\.)?localhost|127(\.\d{1,3}){3}|\[::1\])$/.test(hostname);
}

/** The host of what people type for one, which may be a whole address. */
export const hostIn = (typed: string): string | undefined =>
  URL.parse(typed.includes('://') ? typed : `http://${typed}`)?.hostname || undefined;
