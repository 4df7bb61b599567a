const OPENABLE = new Set(['http:', 'https:', 'mailto:']);

/** The address to hand to the system, or nothing. Other schemes can open files and start programs. */
export function vetLink(address: string): string | undefined {
  const url = URL.parse(address);
  return url && OPENABLE.has(url.protocol) && !url.username && !url.password ? url.href : undefined;
}
