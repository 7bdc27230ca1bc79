import type { Policy, Thresholds, UserRules } from '../pair/finding.js';

/** An overwrite or a drop destroys a value, and an addition does not. They were chosen on the benchmark's crawls. */
export const DEFAULT_THRESHOLDS: Thresholds = { contradicted: 0.95, missing: 0.8, unmentioned: 0.89 };

/** What the user already knows of one slot. */
export interface SlotFacts {
  values?: 'one' | 'several';
  /** The unit of the table's bare numbers. New values are written as bare numbers in it. */
  unit?: string;
  /** No other value is ever written. */
  allowed?: string[];
  /** Values that mean unknown, such as `Other`: any value of the text replaces one, and none is ever written. */
  unknown?: string[];
  /** False if the slot is never to be added to a table. */
  add?: boolean;
}

/** By slot. */
export type KnownSlots = Record<string, SlotFacts>;

/** Plain data, so that it can be sent to a child process. */
export interface CleanOptions extends UserRules {
  /** Default `catalog`. */
  policy?: Policy;
  /** Slots that are left `unchecked`, and never added. */
  slotsOff?: string[];
  /** Adds to what the model was trained knowing. */
  known?: KnownSlots;
  /** Gives each finding its `reasons`. */
  explain?: boolean;
  /** @internal The least confidence at which a change is reported. */
  reportAt?: number;
}
