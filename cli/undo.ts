import type { Command } from 'commander';

export function addUndoCommand(_program: Command, _exitWith: (code: number) => void): void {}
