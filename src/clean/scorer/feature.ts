import type { Candidate } from '../candidates/candidate.js';
import type { Mention } from '../mentions.js';
import type { Question } from '../questions.js';

/** A number, or a yes or no. Undefined and NaN mean that there is nothing to go by. */
export type FeatureValue = number | boolean | undefined;

export interface Feature {
  read: (question: Question) => FeatureValue;
  /** Whether more of it can only raise the probability (1) or only lower it (-1). Fitting holds the trees to this. */
  direction: { stated: number; change: number };
}

/** Features that are about one thing, and what `--explain` says when together they count for a finding or against it. */
export interface FeatureGroup {
  inFavour: string;
  against: string;
  /** Said instead of a change, where the group is about the item that would be replaced. */
  ofChange?: { inFavour: string; against: string };
  features: Record<string, Feature>;
}

type Reader = Feature['read'];

export const raises = (read: Reader): Feature => ({ read, direction: { stated: 1, change: 1 } });
export const lowers = (read: Reader): Feature => ({ read, direction: { stated: -1, change: -1 } });
export const either = (read: Reader): Feature => ({ read, direction: { stated: 0, change: 0 } });
/** Evidence for the table's value, and so against changing it. */
export const backsItem = (read: Reader): Feature => ({ read, direction: { stated: 1, change: -1 } });

export const doubtsItem = (read: Reader): Feature => ({ read, direction: { stated: -1, change: 1 } });

/** For a feature of the mention's best place. An item may have no mention. */
export const ofPlace =
  (read: (place: Candidate, question: Question, mention: Mention) => FeatureValue): Reader =>
  (question) =>
    question.mention && read(question.mention.places[0], question, question.mention);

/** A share, drawn towards `prior` where there is little to go by. */
export const shareOf = (part: number, whole: number, prior = 0.25): number => (part + prior) / (whole + 1);

/** Past this, more examples tell nothing more, and the count would only tell one corpus from another. */
export const capped = (count: number): number => Math.min(count, 60);
