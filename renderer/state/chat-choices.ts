import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { TeamChoice } from '../../shared/teams/api.ts';
import { useApp } from './app.ts';

interface ChatChoices {
  noSubagents?: boolean;
  /** In place of the main model. */
  model?: string;
  /** For the next message only. */
  team?: TeamChoice;
}

const NONE: ChatChoices = {};

/** What is set in a chat's composer, under the key of its draft. */
const useAllChoices = create<Record<string, ChatChoices>>()(persist(() => ({}), { name: 'choices' }));

export const useChoices = (key: string): ChatChoices => useAllChoices((all) => all[key] ?? NONE);

export const choicesOf = (key: string): ChatChoices => useAllChoices.getState()[key] ?? NONE;

const ifOwn = (model: string | undefined, { model: status }: ReturnType<typeof useApp.getState>): string | undefined =>
  status?.own.find((name) => name === model);

/** A chat whose model has since been removed goes back to the main one. */
export const chosenModel = (key: string): string | undefined => ifOwn(choicesOf(key).model, useApp.getState());

export function useChosenModel(key: string): string | undefined {
  const { model } = useChoices(key);
  return useApp((app) => ifOwn(model, app));
}

export const choose = (key: string, choices: ChatChoices): void =>
  void useAllChoices.setState({ [key]: { ...choicesOf(key), ...choices } });

/** With no `to`, they are thrown away. */
export function moveChoices(from: string, to: string | undefined): void {
  useAllChoices.setState(({ [from]: moved, ...others }) => (moved && to ? { ...others, [to]: moved } : others), true);
}
