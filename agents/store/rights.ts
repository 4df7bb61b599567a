import type { Access, Grant } from '../../shared/requests.ts';
import type { Connection } from './connection.ts';

/** One spelling for each thing granted. Looking at a site is the same right as reaching its host. */
function keyOf(access: Access): string {
  const isLook = access.kind === 'fetch' || (access.kind === 'page' && access.level === 'observe');
  // What was about to be done on a site is no part of the right to do such things there.
  const granted = isLook ? { kind: 'host', host: access.host } : { ...access, detail: undefined, script: undefined };
  const fields = Object.entries(granted).filter(([, value]) => value !== undefined && value !== false);
  return JSON.stringify(Object.fromEntries(fields.sort(([a], [b]) => (a < b ? -1 : 1))));
}

/** What the user has decided about each workspace. It is kept here, where no file of the workspace can say it. */
export class Rights {
  readonly #sql: Connection;

  constructor(sql: Connection) {
    this.#sql = sql;
  }

  isTrusted(workspace: string): boolean {
    return this.#sql.rows('SELECT 1 FROM trusted_workspaces WHERE path = ?', workspace).length > 0;
  }

  trustsServer(workspace: string, digest: string): boolean {
    const query = 'SELECT 1 FROM trusted_servers WHERE workspace = ? AND digest = ?';
    return this.#sql.rows(query, workspace, digest).length > 0;
  }

  /** `servers` are the digests of the MCP entries that the user was shown. */
  setTrusted(workspace: string, trusted: boolean, servers: string[] = []): void {
    if (!trusted) this.#sql.write('DELETE FROM trusted_servers WHERE workspace = ?', workspace);
    for (const digest of trusted ? servers : [])
      this.#sql.write('INSERT OR IGNORE INTO trusted_servers VALUES (?, ?)', workspace, digest);
    this.#sql.write(
      trusted ? 'INSERT OR IGNORE INTO trusted_workspaces VALUES (?)' : 'DELETE FROM trusted_workspaces WHERE path = ?',
      workspace,
    );
  }

  isGranted(workspace: string, access: Access): boolean {
    return (
      this.#sql.rows('SELECT 1 FROM grants WHERE workspace = ? AND access = ?', workspace, keyOf(access)).length > 0
    );
  }

  grant(workspace: string, access: Access): void {
    if (access.kind === 'hosts') return access.hosts.forEach((host) => this.grant(workspace, { kind: 'host', host }));
    this.#sql.write('INSERT OR IGNORE INTO grants (workspace, access) VALUES (?, ?)', workspace, keyOf(access));
  }

  list(workspace: string): Grant[] {
    const rows = this.#sql.rows<{ id: number; access: string }>(
      'SELECT id, access FROM grants WHERE workspace = ? ORDER BY id',
      workspace,
    );
    return rows.map(({ id, access }) => ({ id, access: JSON.parse(access) }));
  }

  revoke(workspace: string, id: number): void {
    this.#sql.write('DELETE FROM grants WHERE workspace = ? AND id = ?', workspace, id);
  }
}
