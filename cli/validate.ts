import { relative } from 'node:path';
import { styleText } from 'node:util';
import { readDefinitionFile } from '../agents/definitions/definition-file.ts';
import { aboutFile, validateDefinitions } from '../agents/definitions/validate.ts';
import { isInside } from '../agents/files/real-path.ts';
import type { Engine } from '../shared/engine-api.ts';
import type { Finding } from '../shared/findings.ts';
import { problemOf } from '../shared/problems.ts';
import { WRONG_USAGE } from './exit-codes.ts';
import { withEngine } from './with-engine.ts';
import { inert, type Words } from './words.ts';

export async function validate({ cwd = '.', json }: { cwd?: string; json?: true }): Promise<number> {
  let errors = 0;
  const code = await withEngine(async (engine, words) => {
    // With broken settings nothing is known of trust, and they are among the findings.
    const trust = await engine.readTrust(cwd).catch(() => undefined);
    const findings = [
      ...(await validateDefinitions(process.env, cwd, trust?.trusted ?? false)),
      ...(await teamFindings(engine, cwd)),
      ...(await engine.listGuides(cwd, true)).findings,
    ];
    errors = findings.filter(({ severity }) => severity === 'error').length;
    if (json)
      return [
        JSON.stringify(
          findings.map((finding) => asData(finding, words)),
          null,
          2,
        ),
      ];
    const summary = words.say('validate.summary', { errors, warnings: findings.length - errors });
    return [...findings.map((finding) => asLine(finding, words)), summary];
  });
  return code || (errors > 0 ? WRONG_USAGE : 0);
}

async function teamFindings(engine: Engine, workspace: string): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { file } of await engine.listTeams(workspace)) {
    try {
      const text = (await readDefinitionFile(file)) ?? '';
      findings.push(...(await engine.inspectTeam(workspace, { file, text })).findings);
    } catch (error) {
      // Broken settings stop any inspection, and have been reported with their line.
      if (!problemOf(error).code.startsWith('setting')) findings.push(aboutFile(file, problemOf(error)));
    }
  }
  return findings;
}

const asData = ({ problem, ...place }: Finding, words: Words): object => ({
  ...place,
  code: problem.code,
  message: words.problem(problem),
});

function asLine({ file, line, column, severity, problem }: Finding, words: Words): string {
  const path = isInside(process.cwd(), file) ? relative(process.cwd(), file) : file;
  const label = styleText(severity === 'error' ? 'red' : 'yellow', words.say(`validate.${severity}`));
  const sentence = words
    .problem(problem)
    .replaceAll(file, path)
    .replace(/\s*\n\s*/g, ' ');
  return `${inert(path)}:${line}:${column}: ${label}: ${inert(sentence)}`;
}
