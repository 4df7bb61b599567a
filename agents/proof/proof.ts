import { writeFile } from 'node:fs/promises';
import type { Engine } from '../../shared/engine-api.ts';
import { messageOf, ProblemError } from '../../shared/problems.ts';
import type { ProofApi } from '../../shared/proof.ts';
import { gatherProof } from './gather.ts';

export function createProofApi(readRun: Engine['readRun'], readImage: Engine['readImage']): ProofApi {
  return {
    readProof: (runId) => gatherProof(readRun(runId).events),
    async exportProof(runId, path, language) {
      const { proofAsHtml } = await import('./html.ts');
      const { summary, events } = readRun(runId);
      await writeFile(path, proofAsHtml(summary, gatherProof(events), language, readImage)).catch((error: unknown) => {
        throw new ProblemError('proofNotWritten', { path, detail: messageOf(error).split(',', 1).join() });
      });
    },
  };
}
