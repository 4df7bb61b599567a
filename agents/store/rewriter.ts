// Rewrites a large database. It is a process of its own, because that can be ended in the middle of a statement.
import { Connection } from './connection.ts';
import { emptyLog, rewrite } from './rewrite.ts';

const connection = new Connection(process.argv[2] ?? '');
connection.use((database) => {
  // Otherwise the commit goes straight on to the checkpoint, before the parent is told that the lock is free.
  database.pragma('wal_autocheckpoint = 0');
  rewrite(database);
});
process.send?.('rewritten', () => {
  process.exitCode = connection.use(emptyLog) ? 0 : 1;
  connection.close();
  if (process.connected) process.disconnect?.();
});
