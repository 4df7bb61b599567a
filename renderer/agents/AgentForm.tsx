import { ChevronRight } from 'lucide-react';
import { type ReactNode, use, useId, useMemo, useState } from 'react';
import { useTranslation } from 'react-i18next';
import en from '../../resources/locales/en/agents.json';
import { fieldKey } from '../../shared/agent-keys.ts';
import { readAgentFields, setAgentField } from '../../shared/agent-fields.ts';
import type { AgentDefinition } from '../../shared/agent.ts';
import type { Finding } from '../../shared/findings.ts';
import { MODEL_ROLES } from '../../shared/model-settings.ts';
import type { Problem } from '../../shared/problems.ts';
import { place } from '../app/focus.ts';
import { editDocument, type OpenDocument } from '../state/documents.ts';
import { useOwnModels } from '../state/models.ts';
import { Button } from '../ui/Button.tsx';
import { ProblemNote } from '../ui/ProblemNote.tsx';
import { type FieldName, type Form, FormContext, isAt, labelKey, valueAt } from './form-context.ts';
import { SelectField, TextField, TickField } from './FormFields.tsx';
import { ToolsField } from './ToolsField.tsx';

const CODE = 'font-mono text-xs';
const SHOWN = new Set(['permissions', ...Object.keys(en.fields)].map(fieldKey));

interface Props {
  open: OpenDocument;
  imported: boolean;
  /** What the file gives. The form shows this, read-only, for a file that it cannot edit. */
  definition?: AgentDefinition;
  findings: Finding[];
  nameProblem?: Problem;
  showInSource: (finding?: Finding) => void;
}

const valuesOf = (definition: AgentDefinition): Form['values'] =>
  Object.fromEntries(
    Object.entries({ ...definition, model: definition.writtenModel ?? definition.model }).map(([field, value]) => [
      fieldKey(field),
      value,
    ]),
  );

export function AgentForm(props: Props): ReactNode {
  const {
    open: { file, text },
    imported,
    definition,
    findings,
    nameProblem,
    showInSource,
  } = props;
  const { t } = useTranslation();
  const written = useMemo(() => (imported ? undefined : readAgentFields(text)), [imported, text]);
  const values = written ?? (definition && valuesOf(definition));
  const form: Form = {
    values: values ?? {},
    findings: nameProblem ? [{ path: ['name'], severity: 'error', problem: nameProblem }, ...findings] : findings,
    set: written && ((field, value) => editDocument(file, setAgentField(text, field, value), field)),
  };
  const elsewhere = findings
    .filter(({ path: [field = ''] }) => !values || !SHOWN.has(fieldKey(field)))
    .toSorted((one, other) => Number(other.severity === 'error') - Number(one.severity === 'error'));
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-170 flex-col gap-4 p-4 @xl:p-6">
        {imported && values && <p className="text-faint">{t('agents.importedLead')}</p>}
        {elsewhere.map((finding, index) => (
          <ProblemNote key={index} problem={finding.problem} tone={finding.severity === 'error' ? 'bad' : 'warn'}>
            <Button onClick={() => showInSource(finding)}>{t('agents.showLine', { line: finding.line })}</Button>
          </ProblemNote>
        ))}
        {!written && !imported && definition && (
          <ProblemNote problem={{ code: 'frontMatterUnread' }} tone="warn">
            <Button onClick={() => showInSource()}>{t('agents.source')}</Button>
          </ProblemNote>
        )}
        {values && (
          <FormContext value={form}>
            <MainFields />
            <RareFields />
          </FormContext>
        )}
      </div>
    </div>
  );
}

function MainFields(): ReactNode {
  const { t } = useTranslation();
  const roles = useId();
  const models = useOwnModels();
  return (
    <>
      <div className="grid gap-4 @md:grid-cols-[3fr_2fr]">
        <TextField {...place('agentName')} name="name" as="needed" placeholder={t('agents.sample.name')} />
        <TextField name="model" list={roles} placeholder={t('agents.sample.model')} />
        <datalist id={roles}>
          {MODEL_ROLES.map((role) => (
            <option key={role} value={role}>
              {t(`models.${role}Hint`)}
            </option>
          ))}
          {models?.map(({ name, place }) => (
            <option key={name} value={name}>
              {place}
            </option>
          ))}
        </datalist>
      </div>
      <TextField name="description" as="needed" rows={2} placeholder={t('agents.sample.description')} />
      <TextField name="instructions" rows={5} placeholder={t('agents.sample.instructions')} />
      <TextField name="notFor" rows={1} placeholder={t('agents.sample.notFor')} />
      <ToolsField name="tools" />
      <TickField name="readOnly" />
    </>
  );
}

function RareFields(): ReactNode {
  const { t } = useTranslation();
  const levels = { observe: t('agents.observe'), click: t('agents.click'), type: t('agents.type') };
  return (
    <div className="card mt-1 divide-y">
      <Group
        title="commands"
        names={['disallowedTools', 'permissions.deny', 'permissions.ask', 'permissions.allow', 'env']}
      >
        <div className="col-span-full">
          <ToolsField name="disallowedTools" />
        </div>
        <TextField name="permissions.deny" as="lines" rows={2} placeholder="git push" className={CODE} />
        <TextField name="permissions.ask" as="lines" rows={2} placeholder="npm install" className={CODE} />
        <TextField name="permissions.allow" as="lines" rows={2} placeholder="npm test" className={CODE} />
        <TextField name="env" as="variables" rows={2} placeholder="NODE_ENV=test" className={CODE} />
      </Group>
      <Group title="files" names={['workingDir', 'writes', 'isolation']}>
        <TextField name="workingDir" placeholder="packages/web" className={CODE} />
        <TextField name="writes" as="list" placeholder="docs/**, README.md" className={CODE} />
        <div className="col-span-full">
          <TickField name="isolation" on="worktree" />
        </div>
      </Group>
      <Group title="browser" names={['browser', 'login', 'allowedHosts']}>
        <SelectField name="browser" options={levels} />
        <TextField name="login" />
        <div className="col-span-full">
          <TextField name="allowedHosts" as="list" placeholder="docs.example.com, *.example.org" className={CODE} />
        </div>
      </Group>
      <Group
        title="limits"
        names={['maxTurns', 'sessionWindowSize', 'summaryWindowSize', 'summaryWindowToken', 'autoRethink']}
      >
        <TextField name="maxTurns" as="number" />
        <TextField name="sessionWindowSize" as="number" />
        <TextField name="summaryWindowSize" as="number" />
        <TextField name="summaryWindowToken" as="number" />
        <div className="col-span-full">
          <TickField name="autoRethink" />
        </div>
      </Group>
      <Group title="others" names={['delegates', 'hidden', 'skills', 'mcpServers']}>
        <TextField name="delegates" as="list" placeholder="explore, code-review" />
        <TickField name="hidden" />
        <TextField name="skills" as="list" />
        <TextField name="mcpServers" as="list" />
      </Group>
    </div>
  );
}

const isGiven = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));

interface GroupProps {
  title: keyof typeof en.groups;
  names: FieldName[];
  children: ReactNode;
}

/** Closed, it names the fields that are set. It opens by itself for a problem. */
function Group({ title, names, children }: GroupProps): ReactNode {
  const { t } = useTranslation();
  const { values, findings } = use(FormContext);
  const hasProblem = findings.some((finding) => names.some((name) => isAt(finding, name)));
  const [open, setOpen] = useState(hasProblem);
  const [hadProblem, setHadProblem] = useState(hasProblem);
  if (hasProblem !== hadProblem) {
    setHadProblem(hasProblem);
    if (hasProblem) setOpen(true);
  }
  const given = names.filter((name) => isGiven(valueAt(values, name)));
  return (
    <section>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex h-9 w-full items-center gap-2 px-3 text-left hover:bg-hover"
      >
        <ChevronRight className={open ? 'rotate-90 text-faint' : 'text-faint'} />
        <span className="shrink-0 font-medium">{t(`agents.groups.${title}`)}</span>
        <span className="ml-auto truncate pl-2 text-xs text-faint">
          {!open && given.map((name) => t(`agents.fields.${labelKey(name)}`)).join(' · ')}
        </span>
      </button>
      {open && <div className="grid gap-4 p-3 pt-1 @md:grid-cols-2">{children}</div>}
    </section>
  );
}
