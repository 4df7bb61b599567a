/** Whether a URL's `hostname` is this machine's loopback. The LAN and link-local addresses are not. */
export function isLoopback(hostname: string): boolean {
  return /^((.+\.)?localhost|127(\.\d{1,3}){3}|\[::1\])$/.test(hostname);
}
