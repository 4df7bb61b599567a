import { z } from 'zod';
import type { EmbeddedOffer } from './embedded.ts';
import {
  MODEL_USES,
  type ModelOptions,
  modelOptionsSchema,
  type ModelUse,
  type Price,
  priceSchema,
  tokenCountSchema,
} from './model-settings.ts';
import type { Problem } from './problems.ts';
import type { PresetId } from './providers.ts';

/** What is absent is unknown. */
export interface ModelFacts {
  images?: boolean;
  tools?: boolean;
  contextTokens?: number;
  price?: Price;
}

export interface ListedModel extends ModelFacts {
  name: string;
}

const modelTuningSchema = z.strictObject({
  images: z.boolean().optional(),
  contextTokens: tokenCountSchema.optional(),
  price: priceSchema.optional(),
  options: modelOptionsSchema.optional(),
});
/** What the settings say of a model, over what its provider does. */
export type ModelTuning = Pick<ModelFacts, 'images' | 'contextTokens' | 'price'> & { options?: ModelOptions };

export interface OwnModel extends ListedModel {
  /** Its name at its provider. */
  model: string;
  /** The provider's name, or its host. */
  place: string;
  uses: ModelUse[];
  tuning: ModelTuning;
}

const providerTrialSchema = z.strictObject({
  /** A preset, or one of the settings. Absent for any other address. */
  provider: z.string().optional(),
  baseUrl: z.string().optional(),
  /** When absent, the key already known for the address, if any. */
  key: z.string().optional(),
});
export type ProviderTrial = z.infer<typeof providerTrialSchema>;

const modelTrialSchema = providerTrialSchema.extend({ model: z.string() });
export type ModelTrial = z.infer<typeof modelTrialSchema>;

export interface TestedModel extends ListedModel {
  /** Tidied. The key belongs under this. */
  baseUrl: string;
  /** From the request to the end of the first reply. */
  milliseconds: number;
}

export interface FoundProvider {
  /** Absent for the address in `OPENAI_BASE_URL`. */
  provider?: PresetId;
  baseUrl: string;
  /** The variable that holds its key. Absent for a server that answered. */
  keyVariable?: string;
}

export interface ModelStatus {
  baseUrl: string;
  model?: string;
  /** The one that the main model's name ends in. */
  provider?: string;
  /** The names of all the user's models. */
  own: string[];
  /** Whether the environment sets the endpoint or model, and so overrides the settings. */
  fromEnvironment: boolean;
  hasKey: boolean;
  /** What stands in the way of a first request. */
  problem?: Problem;
}

const name = z.string().min(1);

export const MODEL_CALLS = {
  modelStatus: z.tuple([]),
  findProviders: z.tuple([]),
  knowsKey: z.tuple([providerTrialSchema]),
  listModels: z.tuple([providerTrialSchema]),
  addModel: z.tuple([modelTrialSchema]),
  embeddedOffers: z.tuple([]),
  stopDownload: z.tuple([name]),
  ownModels: z.tuple([]),
  testModel: z.tuple([name]),
  useModel: z.tuple([z.enum(MODEL_USES), name.optional()]),
  tuneModel: z.tuple([name, modelTuningSchema]),
  removeModel: z.tuple([name]),
};

export interface ModelApi {
  modelStatus(): Promise<ModelStatus>;
  /** Keys in the environment, and servers at their usual ports. No key is sent anywhere. */
  findProviders(): Promise<FoundProvider[]>;
  knowsKey(trial: ProviderTrial): Promise<boolean>;
  /** Under their names at the provider. */
  listModels(trial: ProviderTrial): Promise<ListedModel[]>;
  /** Tests it, and only then saves it with its key. It becomes the main model unless there is one that can be used. */
  addModel(trial: ModelTrial): Promise<TestedModel>;
  /** What `addModel` can download for the embedded provider, which also takes the path of a GGUF file as the model. */
  embeddedOffers(): Promise<EmbeddedOffer[]>;
  stopDownload(model: string): Promise<void>;
  /** Those that the home's settings or the environment name. */
  ownModels(): Promise<OwnModel[]>;
  /** Makes two small real requests, to find out whether tools and images work. */
  testModel(name: string): Promise<TestedModel>;
  useModel(use: ModelUse, name?: string): Promise<void>;
  /** Replaces all that the settings say of it. */
  tuneModel(name: string, tuning: ModelTuning): Promise<void>;
  /** Tells of a downloaded file that stays. */
  removeModel(name: string): Promise<Problem | undefined>;
}
