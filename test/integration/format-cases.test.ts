import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { readAgents, settingsOrDefaults } from '../../agents/definitions/agents.ts';
import { openDocument } from '../../agents/definitions/document.ts';
import { modelTraits } from '../../agents/definitions/imports/opencode-models.ts';
import { toCadreFile } from '../../agents/definitions/to-cadre-file.ts';
import { listGuides } from '../../agents/knowledge/survey.ts';
import { loadServers } from '../../agents/mcp/config.ts';
import { openAgents, verdict } from '../support/agents.ts';

// Other people's files, which are kept apart from the project because of their licences.
const folder = process.env.FORMAT_CASES ?? resolve(import.meta.dirname, '../../../shared/formats');
const index = join(folder, 'expected.json');
const cases = existsSync(index) ? Object.entries(JSON.parse(readFileSync(index, 'utf8')).cases) : [];

const byName = (a, b) => a.name.localeCompare(b.name);
const canWrite = (agent) =>
  ['a.txt', 'docs/a.md', join(agent.workingDir ?? '.', 'a.txt')].some((path) =>
    ['write', 'edit'].some((tool) => verdict(agent, `${tool} ${path}`) !== 'deny'),
  );
const rightsOf = (agent, commands) => ({
  canWrite: canWrite(agent),
  canRunShell: ['git status', 'npm test', 'tsc', ...commands].some((line) => verdict(agent, `bash ${line}`) !== 'deny'),
  shell: Object.fromEntries(commands.map((line) => [line, verdict(agent, `bash ${line}`)])),
});

test('the collected cases are there', ({ skip }) => {
  skip(!existsSync(index), `${index} is missing; set FORMAT_CASES to the folder that holds it`);
  expect(cases.length).toBeGreaterThan(0);
});

test.each(cases)('%s gives its agents', async (name, expected) => {
  const at = realpathSync(join(folder, name));
  const { own, inactive, broken, problems, homes, inspect } = await openAgents({}, { at });
  const wanted = (agent) => expected.agents.find((each) => each.name === agent.name);
  const commandsOf = (agent) => Object.keys(wanted(agent)?.shell ?? {});
  expect(
    own.toSorted(byName).map((agent) => ({
      name: agent.name,
      file: relative(at, agent.file),
      model: agent.writtenModel ?? null,
      maxTurns: agent.maxTurns ?? null,
      workingDir: agent.workingDir,
      ...rightsOf(agent, commandsOf(agent)),
    })),
  ).toEqual(
    expected.agents
      .toSorted(byName)
      .map(({ note: _note, native: _native, recovered: _recovered, shell = {}, ...rest }) => ({ ...rest, shell })),
  );
  expect(problems).toEqual([]);
  expect(broken.map(({ file }) => relative(at, file))).toEqual(expected.notAgents ?? []);
  const off = inactive.filter(({ reason }) => reason === 'off').map(({ definition }) => definition.name);
  expect(off).toEqual(expected.disabledAgents ?? []);
  for (const agent of own.filter((each) => wanted(each).native))
    expect(agent.warnings.map(({ code }) => code)).toContain('agentMistakenKey');

  const workspace = { path: at, isTrusted: () => false };
  const { readings } = await readAgents(homes, workspace, await settingsOrDefaults(homes));
  expect(readings.filter(({ adjusts }) => adjusts).map((each) => each.name)).toEqual(expected.builtinOverrides ?? []);
  const configuration = await openDocument({ format: 'opencode' }, join(at, 'opencode.jsonc'));
  const models = Object.entries(configuration.data.provider ?? {}).flatMap(([provider, entry]) =>
    Object.keys(entry.models).map((id) => `${provider}/${id}`),
  );
  expect(models.filter((model) => modelTraits([configuration], model).takesImages)).toEqual(expected.imageModels ?? []);

  for (const agent of own) {
    const { definition: copy } = await inspect('.cadre/agents/copy.md', toCadreFile(agent));
    expect([copy.tools, copy.rules, copy.delegates]).toEqual([agent.tools, agent.rules, agent.delegates]);
    expect(rightsOf(copy, commandsOf(agent))).toEqual(rightsOf(agent, commandsOf(agent)));
  }
});

test.each(cases)(
  '%s gives its rules, skills and commands',
  async (name, { rules = [], skills = [], commands = [] }) => {
    const at = realpathSync(join(folder, name));
    const { homes } = await openAgents({}, { at });
    const { guides, findings } = await listGuides(homes, { path: at, isTrusted: () => false }, true);
    const own = (...kinds) =>
      guides
        .filter(({ source, kind }) => source === 'workspace' && kinds.includes(kind))
        .map((guide) => ({ ...guide, file: relative(at, guide.file) }))
        .toSorted((a, b) => (a.file < b.file ? -1 : 1));
    expect(own('instructions', 'rule').map(({ file, apply, globs }) => ({ file, apply, globs }))).toEqual(rules);
    expect(own('skill')).toMatchObject(skills);
    expect(own('command').map((command) => command.name)).toEqual(commands);
    expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  },
);
test.each(cases)('%s gives its MCP servers, which wait for trust', async (name, { mcpServers }) => {
  const path = realpathSync(join(folder, name));
  const servers = await loadServers({ home: join(path, 'no-home') }, { path, isTrusted: () => false });
  expect(servers.waiting.map(({ field }) => field)).toEqual((mcpServers ?? []).map((server) => `mcpServers.${server}`));
  expect([servers.current(), servers.problems]).toEqual([[], []]);
});
