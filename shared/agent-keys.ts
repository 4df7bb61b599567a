/** `maxTurns`, `max_turns` and `Max-Turns` are one key. */
export const fieldKey = (key: string | number): string =>
  String(key)
    .toLowerCase()
    .replace(/[-_\s]/g, '');

const keysIn = (list: string): Set<string> => new Set(list.split(/\s+/).map(fieldKey));

/** In any format. An agent must not lose one of these unnoticed. */
export const RESTRICTING_KEYS = keysIn(`tools allowedTools disallowedTools disallowTools deniedTools readOnly permission
  permissions permissionMode permissionRules rules delegateRules neverAsks writes workingDir delegates agents`);

/** Their text may run on in lines that look like fields, such as `user: …`. */
export const PROSE_KEYS = keysIn('description notFor prompt instructions');

export const KNOWN_KEYS = new Set([
  ...RESTRICTING_KEYS,
  ...PROSE_KEYS,
  ...keysIn(`name model modelOptions enabled hidden primary maxTurns autoRethink sessionWindowSize summaryWindowSize
    summaryWindowToken browser login env isolation allowedHosts skills mcpServers mcpTools hooks memory background
    effort color initialPrompt mode steps maxSteps disable temperature top_p variant target user-invocable infer
    disable-model-invocation metadata handoffs argument-hint`),
]);
