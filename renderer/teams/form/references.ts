import { referencesFor } from '../../../shared/teams/references.ts';
import { teamSchema } from '../../../shared/teams/schema.ts';
import { asMap, type Sketch, type SketchStep } from '../sketch.ts';

const STEP = teamSchema.shape.steps.element;

/** What a step may refer to, even in a team that is half made: each field that bears on it counts if it is well formed. */
export function referencesAt({ fields, steps }: Sketch, step: SketchStep): string[] {
  const input = { type: 'string' } as const;
  const inputs = Object.fromEntries(Object.keys(asMap(fields.inputs)).map((name) => [name, input]));
  const read = steps.map(({ id, needs, kind, fields: { outputs, gate, serve, forEach } }) => ({
    id,
    needs,
    [kind]: kind,
    repeatable: true,
    gate: gate === true,
    outputs: STEP.shape.outputs.safeParse(outputs).data,
    serve: STEP.shape.serve.safeParse(serve).data,
    forEach: STEP.shape.forEach.safeParse(forEach).data,
  }));
  return referencesFor({ inputs, steps: read }, step.id);
}
